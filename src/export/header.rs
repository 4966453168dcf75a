//! The comments of every export: how it was made, and what its variables mean.
//!
//! Each is a key and a value. Names and the problem's text are JSON strings, so they stay text.
//! Placements are made as they are written.

use std::io::{self, Write};

use itertools::Itertools;
use serde_json::{json, to_string};

use super::flags::keeps_every_solution;
use super::{Export, Target, dlx};
use crate::cover::Caption;
use crate::puzzle::Goal;
use crate::reduce::legend::caption;
use crate::reduce::names;
use crate::sat::formats::{Body, json};
use crate::sat::{Lit, write_clause};

/// The version in which the placements are the first variables.
pub(super) const PLAIN: &str = "1";
/// The version in which only the legend tells their variables.
pub(super) const SHUFFLED: &str = "2";
pub(super) const MAGIC: &str = "polycover export";
const CHUNK_CHARS: usize = 100;
/// CPLEX reads lines of 560 characters, and its older versions of 510.
const MAX_LP_COMMENT_BYTES: usize = 500;

impl Export {
    /// Writes the file. Give it a buffered writer.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        match self.request.target {
            Target::Json => self.write_json(out),
            Target::Dlx => {
                self.write_question(out).and_then(|()| out.write_all(self.dlx.as_bytes()))
            }
            // The legend follows `End`, where CBC stops reading: many comments overflow its stack.
            Target::Lp | Target::Minizinc => {
                self.formula.write(|out| self.write_summary(out), out)?;
                self.write_legend(out)
            }
            _ => self.formula.write(|out| self.write_comments(out), out),
        }
    }

    fn write_comments(&self, out: &mut dyn Write) -> io::Result<()> {
        self.write_summary(out)?;
        self.write_legend(out)?;
        match (&self.formula.body, self.request.target) {
            (Body::Clauses(clauses), Target::Wcnf | Target::WcnfOld) => {
                clauses.write_objective(out)
            }
            // CryptoMiniSat, Ganak and ApproxMC refuse a file that has both forms of this line.
            (_, Target::Dimacs) if keeps_every_solution(&self.whole, &self.part) => {
                let prefix = if self.request.ind { "c ind " } else { "c t pmc\nc p show " };
                let shown = self.part.cover.all_options().map(|it| self.formula.variable(it));
                write_clause(prefix, &shown.sorted_unstable().map(Lit::positive).collect_vec(), out)
            }
            _ => Ok(()),
        }
    }

    /// What the file is, and what it asks.
    fn write_question(&self, out: &mut dyn Write) -> io::Result<()> {
        let (request, mark) = (&self.request, self.request.target.mark());
        let version = if request.settings.shuffle.is_some() { SHUFFLED } else { PLAIN };
        writeln!(out, "{mark} {MAGIC} {version}")?;
        writeln!(out, "{mark} version {}", env!("CARGO_PKG_VERSION"))?;
        writeln!(out, "{mark} format {}", request.target)?;
        writeln!(out, "{mark} case {}", request.case)?;
        writeln!(out, "{mark} question {}", self.asked.words)?;
        let is_in_worths = !dlx::holds_costs(request.target, &self.problem);
        if let Some((key, sum)) = self.problem.worth_comment().filter(|_| is_in_worths) {
            writeln!(out, "{mark} {key} {sum}")?;
        }
        self.asked.at_least.map_or(Ok(()), |value| writeln!(out, "{mark} at-least {value}"))
    }

    /// The few short lines that also say how it was made. The number of constraints shows later
    /// whether any were added.
    fn write_summary(&self, out: &mut dyn Write) -> io::Result<()> {
        let mark = self.request.target.mark();
        self.write_question(out)?;
        if let Some((number, count)) = self.share {
            writeln!(out, "{mark} share {number}/{count}")?;
        }
        writeln!(out, "{mark} settings {}", self.request.effective_settings(self.problem.goal()))?;
        writeln!(out, "{mark} constraints {}", self.formula.size().1)
    }

    /// The problem and its placements, which may take any number of lines.
    fn write_legend(&self, out: &mut dyn Write) -> io::Result<()> {
        let mark = self.request.target.mark();
        for line in self.problem_text.split_inclusive('\n') {
            for chunk in &line.chars().chunks(CHUNK_CHARS) {
                self.write_field("problem", &to_string(&String::from_iter(chunk))?, out)?;
            }
        }
        writeln!(out, "{mark} variables {}", self.formula.size().0)?;
        writeln!(out, "{mark} placements {}", self.part.options.len())?;
        writeln!(out, "{mark} legend a placement is [variable, piece index, piece name, cells]")?;
        self.legend().try_for_each(|(variable, placement)| {
            let Caption { piece, piece_name, cells, .. } = caption(&self.problem, &placement, &[]);
            self.write_field("placement", &to_string(&(variable, piece, piece_name, cells))?, out)
        })
    }

    /// A value that is too long for a line goes on in lines with the key `+`.
    fn write_field(&self, mut key: &str, mut value: &str, out: &mut dyn Write) -> io::Result<()> {
        let (target, width) = (self.request.target, MAX_LP_COMMENT_BYTES);
        while target == Target::Lp && key.len() + value.len() > width {
            let end =
                (0..=width - key.len()).rfind(|&end| value.is_char_boundary(end)).unwrap_or(0);
            writeln!(out, "{} {key} {}", target.mark(), &value[..end])?;
            (key, value) = ("+", &value[end..]);
        }
        writeln!(out, "{} {key} {value}", target.mark())
    }

    /// The same facts as fields of the JSON model.
    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let Self { request, problem, asked, whole, part, .. } = self;
        let key = if problem.goal() == Goal::Cost { "value_and_cost" } else { "value_and_pieces" };
        let head = [
            ("case", json!(request.case)),
            ("goal", json!(problem.goal())),
            ("question", json!(asked.words)),
            ("at_least", json!(asked.at_least)),
            (key, json!(problem.worth_and_value())),
            ("settings", json!(request.effective_settings(problem.goal()).to_string())),
            ("problem", json!(self.problem_text)),
        ];
        let head = head.into_iter().filter(|it| it.0 != key || !it.1.is_null()).collect_vec();
        let mut all = names::of_items(problem, whole, |_| true);
        let names = part.items.iter().map(|&item| std::mem::take(&mut all[item as usize]));
        let options = self.legend().zip(0..);
        let options =
            options.map(|((_, it), own)| (own, caption(problem, &it, part.cover.tints_of(own))));
        json::write(&head, &part.cover, &names.collect_vec(), options, out)
    }
}
