//! Tests of the library through its public interface. One binary, so that it links once.

mod engine;
mod hanoi;
mod jugs;
mod limits;
mod oracle;
mod reading;
mod tables;
mod tiles;
