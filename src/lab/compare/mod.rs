//! Engines and encodings side by side: a [`Study`] runs them, and a [`Report`] sums them up.
//!
//! Each run is a child process, so a crash costs one run and peak memory can be measured. A
//! [`Race`] gives the same report from runs in this process, which can use plug-ins.
//!
//! ```no_run
//! use polycover::Cancel;
//! use polycover::compare::{Configuration, Instance, Study};
//!
//! let instances = vec![Instance::new("first", vec!["boards.txt".into()], 1, "fingerprint")];
//! let configurations = Configuration::product(&[], &["amo=pairwise,ladder".into()])?;
//! let study = Study::new("polycover", instances, configurations, "runs.jsonl");
//! let report = Study { jobs: 2, ..study }.run(&Cancel::new(), |done, total| eprintln!("{done} of {total}"))?;
//! print!("{}", report.summary().terminal());
//! # Ok::<(), polycover::Error>(())
//! ```

mod build;
mod contradictions;
mod fingerprint;
mod instance;
mod pairs;
mod plan;
mod plot;
mod race;
mod report;
mod results;
mod run;
mod series;
mod sheet;
mod statistics;
mod study;
mod summary;

pub use super::files::read_formula;
pub use crate::run::Shard;
pub use fingerprint::fingerprint;
pub use instance::Instance;
pub use plan::Configuration;
pub use plot::Plot;
pub use race::Race;
pub use report::{Report, Topic};
pub use run::Clock;
pub use sheet::Sheet;
pub use study::Study;
pub(super) use study::dimacs_solver;
