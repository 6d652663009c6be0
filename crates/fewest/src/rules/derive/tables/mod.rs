//! Pattern tables: the exact distances of small abstractions, which are lower bounds for the puzzle.
//!
//! | Files | Job |
//! |---|---|
//! | `factor`, `projection`, `marks` | one small abstraction, with its moves as a table |
//! | `product`, `classes`, `dial`, `sweep`, `table` | the distances in a product of factors |
//! | `elements`, `grouping`, `coarse`, `axis`, `crowd`, `workshop` | which products are worth making |
//! | `planner` | the tiers that the ladder climbs |

mod axis;
mod classes;
mod coarse;
mod crowd;
mod dial;
mod elements;
mod factor;
mod grouping;
mod marks;
mod planner;
mod product;
mod projection;
mod sweep;
mod table;
mod workshop;

pub(in crate::rules) use crowd::Crowd;
pub(in crate::rules) use dial::DEAD;
pub(in crate::rules) use factor::Factor;
pub(in crate::rules) use planner::{FIRST_BUDGET, Planner, Tier};
pub(in crate::rules) use product::{Numbers, unit};
pub(in crate::rules) use table::Table;
pub(in crate::rules) use workshop::{arrangements, families};
