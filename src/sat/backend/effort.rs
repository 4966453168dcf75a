//! How much searching a solver did, and the reader of the statistics that programs print.
//!
//! A figure is exact or missing: one that the solver rounds, as in `80K`, is not taken.

use std::time::Duration;

use bigdecimal::BigDecimal;

use crate::sat::formats::decimal;

/// Longer lines hold no figure, and a model may be one line of any length.
const LONGEST_LINE: usize = 2000;

/// What one call of a solver took. Each figure is by the solver's own definition.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SolverStats {
    /// Its conflicts, if it tells them.
    pub conflicts: Option<u64>,
    /// Its decisions, likewise.
    pub decisions: Option<u64>,
    /// Its propagations, likewise.
    pub propagations: Option<u64>,
}

/// What CaDiCaL, Kissat, MiniSat, Glucose, CryptoMiniSat, PicoSAT and clasp print. The last report
/// counts. A line without its end may be cut inside a number, so it is left out.
#[derive(Default)]
pub(crate) struct Effort {
    pub(crate) stats: SolverStats,
    /// The value in an optimiser's last `o` line, and when that value first came.
    pub(crate) told: Option<(BigDecimal, Duration)>,
    line: Vec<u8>,
    /// Once a solver has titled a section as CaDiCaL does: whether it is that of its own statistics.
    /// That one leaves out the figures that are zero, and others have those of its checker.
    is_in_statistics: Option<bool>,
}

impl Effort {
    /// Takes output in pieces of any size. Lines keep their line breaks.
    pub(crate) fn feed(&mut self, bytes: &[u8], now: Duration) {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            let room = LONGEST_LINE - self.line.len();
            self.line.extend(&piece[..piece.len().min(room)]);
            if piece.ends_with(b"\n") {
                self.read_value(now);
                self.read_statistic();
                self.line.clear();
            }
        }
    }

    /// Takes the present line as whole, if it is an `o` line.
    pub(crate) fn read_value(&mut self, now: Duration) {
        if let Some(rest) = self.line.strip_prefix(b"o ")
            && let Some(value) =
                String::from_utf8_lossy(rest).split_whitespace().next().and_then(decimal)
            && self.told.as_ref().is_none_or(|last| last.0 != value)
        {
            self.told = Some((value, now));
        }
    }

    fn read_statistic(&mut self) {
        let Ok(line) = str::from_utf8(&self.line) else { return };
        let line = line.strip_prefix("c ").unwrap_or(line).trim();
        if let Some(title) = line.strip_prefix("--- [ ") {
            self.is_in_statistics = Some(title.starts_with("statistics ]"));
        }
        if self.is_in_statistics == Some(false) {
            return;
        }
        let (name, number) = match (line.split_once(':'), line.split_once(' ')) {
            (Some((name, rest)), _) => (name.trim_end(), rest.split_whitespace().next()),
            (None, Some((number, name))) if number.parse::<u64>().is_ok() => (name, Some(number)),
            _ => return,
        };
        let number = number.and_then(|number| number.parse().ok());
        match name {
            "conflicts" | "Conflicts" => self.stats.conflicts = number,
            "decisions" | "Choices" => self.stats.decisions = number,
            "propagations" => {
                self.stats.propagations = number;
                if self.is_in_statistics.is_some() {
                    self.stats.conflicts.get_or_insert(0);
                    self.stats.decisions.get_or_insert(0);
                }
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_solver_s_report_is_read_in_pieces_of_any_size() {
        let reports = [
            (
                "c --- [ statistics ] ---\nc chronological:  610  38.85 %  of conflicts\n\
                 c conflicts:  1570  59364.01  per second\nc decisions:  3940  148977.20\n\
                 c propagations:  114004  4.31 M  per second\n",
                [Some(1570), Some(3940), Some(114_004)],
            ),
            (
                "c --- [ statistics ] ---\nc propagations: 7 0.1 M\n\
              c --- [ checker statistics ] ---\nc propagations: 31 2.5 per check\n",
                [Some(0), Some(0), Some(7)],
            ),
            (
                "| Conflicts | ORIGINAL |\nconflicts  : 1602  (94990 /sec)\r\n\
                 decisions  : 3393  (0.00 % random)\npropagations  : 67835\n\
                 conflict literals : 5\n",
                [Some(1602), Some(3393), Some(67835)],
            ),
            (
                "c propagations : 900\nc decisions  : 3149\nc propagations  : 80K  (6955K)\n\
                 c conflicts  : 1204\nc decisions/conflicts : 2.62\nc Conflicts in UIP : 9\n",
                [Some(1204), Some(3149), None],
            ),
            (
                "c 1490 conflicts\nc 3224 decisions\nc 125235 propagations\nc limit conflicts\n",
                [Some(1490), Some(3224), Some(125_235)],
            ),
            ("c Choices : 936\nc Conflicts : 779 (Analyzed: 778)\n", [Some(779), Some(936), None]),
            ("s SATISFIABLE\nv 1 -2 0\nc conflicts: 12", [None; 3]),
        ];
        for (report, expected) in reports {
            for size in [1, 7, 1000] {
                let mut reader = Effort::default();
                report.as_bytes().chunks(size).for_each(|piece| reader.feed(piece, Duration::ZERO));
                let SolverStats { conflicts, decisions, propagations } = reader.stats;
                assert_eq!([conflicts, decisions, propagations], expected, "{report}");
            }
        }
    }
}
