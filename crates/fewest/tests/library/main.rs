//! Tests of the library through its public interface. One binary, so that it links once.

mod answers;
mod batches;
mod census;
mod designing;
mod engine;
mod fuzz;
mod generated;
mod hanoi;
mod jugs;
mod language;
mod limits;
mod naive_rules;
mod oracle;
mod own_solver;
mod pictures;
mod psvn;
mod quick;
mod random_files;
mod reading;
mod records;
mod requests;
mod tables;
mod tile_variants;
mod tiles;
mod twisty;
mod verbs;
