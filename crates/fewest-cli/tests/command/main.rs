//! Tests of the `fewest` command, run as a user would. One binary, so that it links once.
#![cfg(unix)]

mod checkpoints;
mod design;
mod docs;
mod explain;
mod files;
mod gallery;
mod generate;
mod judge;
mod judge_tests;
mod outcomes;
mod pages;
mod processes;
mod released;
mod shell;
mod text;
mod transcript;
