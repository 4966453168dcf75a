//! The files of a case's folder. Proofs are read as streams, each on its own.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use itertools::{Itertools, izip};
use serde::Deserialize;

use super::manifest::{Manifest, VERSION};
use crate::checker::proofs::clauses::Clauses;
use crate::checker::proofs::cubes::{self, check_all_cases};
use crate::checker::proofs::formula::{Encoding, Formula};
use crate::checker::proofs::refutation::check_refutation;
use crate::checker::regions::Region;
use crate::checker::within;
use crate::support::text::decode_text;
use crate::support::{Error, Result, Watch, Watched, parallel};

pub(crate) const MANIFEST: &str = "manifest.json";
pub(crate) const MODEL: &str = "problem.opb";

pub(crate) fn case_folder(folder: &Path, case: usize) -> PathBuf {
    folder.join(format!("case-{case}"))
}

/// The numbers are the region's, and in cubes the formula's and the cube's. All count from 1.
pub(crate) fn file_name(numbers: &[usize], extension: &str) -> String {
    format!("region-{}.{extension}", numbers.iter().format("-"))
}

type Stream<'a> = BufReader<Watched<'a, File>>;

pub(crate) struct Folder<'a> {
    pub(crate) path: &'a Path,
    pub(crate) watch: &'a Watch,
}

impl Folder<'_> {
    /// Gives the file to `read`. A fault gets its path.
    pub(super) fn read<T>(&self, name: &str, read: impl FnOnce(Stream) -> Result<T>) -> Result<T> {
        let path = self.path.join(name);
        // A pipe or a device under that name might never end.
        let is_odd = path.exists() && !path.is_file();
        let file = if is_odd { Err(io::Error::other("not a file")) } else { File::open(&path) };
        let file = file.map_err(|error| rejected!("it is missing: {error}"));
        file.and_then(|file| read(BufReader::new(Watched::new(file, self.watch))))
            .map_err(|error| self.blame(path.display(), error))
    }

    /// Any failure is the certificate's fault, unless the time or the memory ran out.
    pub(super) fn blame(&self, place: impl Display, error: Error) -> Error {
        match error {
            Error::TooLarge(_) if self.watch.ran_short() => error,
            _ if self.watch.stopped() => Error::Stopped,
            _ => rejected!("{place}: {error}"),
        }
    }

    /// Fails unless there is memory for `growth` times the size of a file.
    pub(super) fn claim(&self, name: &str, growth: usize) -> Result<()> {
        let size = self.path.join(name).metadata().map_or(0, |file| file.len() as usize);
        self.watch.claim(size.saturating_mul(growth), name).map(drop)
    }

    pub(crate) fn manifest(&self) -> Result<Manifest> {
        #[derive(Deserialize)]
        struct Versioned {
            polycover_certificate: u32,
        }
        self.claim(MANIFEST, 10)?;
        self.read(MANIFEST, |mut file| {
            let mut bytes = Vec::new();
            file.read_to_end(&mut bytes).map_err(|error| rejected!("{error}"))?;
            let text = decode_text(&bytes).map_err(|fault| rejected!("{fault}"))?;
            let stream = || BufReader::new(Watched::new(text.as_bytes(), self.watch));
            let Versioned { polycover_certificate: version } =
                serde_json::from_reader(stream()).map_err(|fault| rejected!("{fault}"))?;
            ensure!((1..=VERSION).contains(&version), "version {version} needs a newer polycover");
            serde_json::from_reader(stream()).map_err(|fault| rejected!("{fault}"))
        })
    }

    /// The checker's own clauses, once the file is known to hold the same.
    pub(super) fn clauses(&self, region: &Region, of: &Formula, at: &[usize]) -> Result<Clauses> {
        let encoding = Encoding::new(region, of, self.watch)?;
        self.read(&file_name(at, "cnf"), |file| {
            encoding.compare(file).map_err(within("it is not this region's formula"))
        })?;
        Ok(encoding.cnf)
    }

    /// Returns the steps of the proof.
    pub(super) fn refutes(&self, cnf: &Clauses, numbers: &[usize]) -> Result<u64> {
        self.read(&file_name(numbers, "drat"), |file| check_refutation(cnf, file, self.watch))
    }

    /// Returns the number of cubes, and the steps of their proofs.
    pub(super) fn cubes(&self, region: &Region, formulas: &[Formula]) -> Result<(usize, u64)> {
        let (own, placements) = (region.number, region.placements.len());
        // What is missing shows at once, and not after hours of checking.
        let read = |file: Stream| cubes::read(file, placements);
        let list = |number| self.read(&file_name(&[own, number], "cubes"), read);
        let lists: Vec<_> = (1..=formulas.len()).map(list).try_collect()?;
        check_all_cases(lists.iter().flatten().map(Vec::as_slice).collect())?;
        for (list, number) in lists.iter().zip(1..) {
            let mut names = (1..=list.len()).map(|cube| file_name(&[own, number, cube], "drat"));
            names.try_for_each(|name| self.read(&name, |_| Ok(())))?;
        }

        let (mut steps, has_failed) = (0, AtomicBool::new(false));
        for (list, formula, number) in izip!(&lists, formulas, 1..) {
            let cnf = self.clauses(region, formula, &[own, number])?;
            let check =
                |at: usize| self.refutes(&cnf.with_units(&list[at]), &[own, number, at + 1]);
            // A cube is passed over only when another has failed, whose error is among the results.
            let unless_failed = |_: &mut (), at| match has_failed.load(Ordering::Relaxed) {
                true => Ok(0),
                false => check(at).inspect_err(|_| has_failed.store(true, Ordering::Relaxed)),
            };
            let results = parallel::map(list.len(), self.watch.threads, || (), unless_failed);
            steps += results.into_iter().sum::<Result<u64>>()?;
        }
        Ok((lists.iter().map(Vec::len).sum(), steps))
    }
}
