//! Tests of the library through its public interface. One binary, so that it links once.

mod census;
mod engine;
mod fuzz;
mod hanoi;
mod jugs;
mod language;
mod limits;
mod naive_rules;
mod oracle;
mod psvn;
mod reading;
mod tables;
mod tiles;
mod verbs;
