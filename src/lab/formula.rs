//! A formula from any source: DIMACS, WCNF, OPB or LP.

use std::io::{BufRead, Read};
use std::path::Path;

use md5::{Digest, Md5};

use super::files;
use super::outcome::Known;
use crate::run::digest::hex;
use crate::sat::Cnf;
use crate::sat::formats::{Constraints, Target};
use crate::support::packed::Packing;
use crate::support::{Result, text};

/// How far into a file its first statement is looked for.
const MAX_PREAMBLE: u64 = 1 << 30;

pub(super) struct Formula {
    /// As a solver gets it: without a byte-order mark or SATLIB's ending, which solvers refuse.
    pub(super) text: String,
    pub(super) body: Constraints,
    pub(super) known: Option<Known>,
}

impl Formula {
    pub(super) fn read(path: &Path, format: Target) -> Result<Self> {
        let bytes = files::read(path, u64::MAX)?;
        Self::parse(&bytes, format).map_err(|error| error.within(path.display()))
    }

    pub(super) fn parse(bytes: &[u8], format: Target) -> Result<Self> {
        let mut text = text::decode_text(bytes)?;
        let lines = text.split_inclusive('\n').take_while(|line| line.trim() != "%");
        text.truncate(lines.map(str::len).sum());
        let body = match format {
            Target::Dimacs => Constraints::of_clauses(Cnf::read(text.as_bytes())?),
            _ => Constraints::read(&text, format, None)?,
        };
        Ok(Self { text, body, known: None })
    }

    pub(super) fn of_clauses(cnf: Cnf) -> Self {
        let mut text = Vec::new();
        cnf.write(&mut text).expect("memory takes any bytes");
        let text = String::from_utf8_lossy(&text).into();
        Self { text, body: Constraints::of_clauses(cnf), known: None }
    }

    pub(super) fn is_dimacs(&self) -> bool {
        self.body.target == Target::Dimacs
    }

    /// MD5 of the lines, with one space between any two, and without comments or DIMACS's problem
    /// line. For our own DIMACS files that is their name in the Global Benchmark Database.
    pub(super) fn gbd_hash(&self) -> String {
        let (mark, mut digest) = (self.body.target.mark(), Md5::new());
        let lines = self.text.lines().filter(|line| !line.is_empty() && !line.starts_with(mark));
        for (index, line) in
            lines.filter(|it| !self.is_dimacs() || !it.starts_with('p')).enumerate()
        {
            digest.update(if index == 0 { "" } else { " " });
            digest.update(line);
        }
        hex(digest)
    }
}

/// A file's format: by its content, and failing that by its name. `None` if it is no formula.
pub(super) fn kind_of(path: &Path) -> Option<Target> {
    // A pipe can be read only once.
    let source = path.is_file().then(|| files::open(path))?.ok()?;
    let lines = source.take(MAX_PREAMBLE).split(b'\n').map_while(Result::ok);
    // What is left of UTF-16 and of byte-order marks is then ASCII.
    let plain = |line: Vec<u8>| {
        String::from_iter(line.into_iter().filter(|it| (1..128).contains(it)).map(char::from))
    };
    let first = lines.map(plain).find(|line| line.trim_start().starts_with(|c| c != 'c'));
    let name = if Packing::named_by(path).is_some() { path.file_stem()?.as_ref() } else { path };
    let extension = name.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_number = |word: &str| word.parse::<i64>().is_ok();
    Some(match Vec::from_iter(first.unwrap_or_default().split_whitespace())[..] {
        ["p", "cnf", count, ..] if is_number(count) => Target::Dimacs,
        ["p", "wcnf", count, ..] if is_number(count) => Target::WcnfOld,
        ["p", "inccnf"] => Target::Icnf,
        ["h", lit, .., "0"] if is_number(lit) => Target::Wcnf,
        ["*", "#variable=", count, ..] if is_number(count) => Target::Opb,
        ["\\", "polycover", "export", ..] | ["Minimize" | "Maximize"] => Target::Lp,
        _ => {
            let kinds = [Target::Dimacs, Target::Wcnf, Target::Icnf, Target::Opb, Target::Lp];
            kinds.into_iter().find(|kind| kind.extension() == extension)?
        }
    })
}

#[cfg(test)]
mod tests {
    fn hash(text: &str) -> String {
        super::Formula::parse(text.as_bytes(), super::Target::Dimacs).unwrap().gbd_hash()
    }

    #[test]
    fn hashes_are_those_that_gbdc_0_4_3_gave() {
        assert_eq!(hash("c x\np cnf 3 3\n1 -2 0\n0\n2 3 0\n"), "2619d00ed24dbdbf89a2c68a63ab3024");
        assert_eq!(hash("c x\np cnf 3 2\n1 -2 0\n2 3 0\n"), "5c199826eee734c6484e691f3c129214");
        assert_eq!(hash("p cnf 0 0\n"), "d41d8cd98f00b204e9800998ecf8427e");
    }
}
