//! Checks a DRAT refutation, in text or binary, with varisat's checker as the judge.
//!
//! That checker wants each step with its reasons, which DRAT leaves out, so propagation finds
//! them first. Steps that hold only by the RAT rule are refused.

use std::io::{BufRead, Read};

use varisat_checker::internal::SelfChecker;
use varisat_checker::{Checker, CheckerError, ProofTranscriptProcessor, ProofTranscriptStep};
use varisat_internal_proof::{DeleteClauseProof, ProofStep, lit_code_hash};

use super::propagator::{Derived, Propagator};
use crate::cnf::{Cnf, Lit, read_clause};
use crate::error::{Error, Result};
use crate::limits::Watch;

/// Returns the number of steps that it took to reach a contradiction.
pub(crate) fn check_refutation(cnf: &Cnf, proof: impl BufRead, watch: &Watch) -> Result<u64> {
    let mut verdict = Verdict { is_unsatisfiable: false };
    let mut checker = Checker::new();
    checker.add_transcript(&mut verdict);
    let steps = replay(cnf, Reader::new(proof, cnf.variable_count())?, &mut checker, watch)?;
    checker.self_check_delayed_steps().map_err(refusal)?;
    drop(checker);
    let unconvinced = || Error::Rejected("varisat's checker saw no contradiction".into());
    verdict.is_unsatisfiable.then_some(steps).ok_or_else(unconvinced)
}

fn replay(
    cnf: &Cnf,
    mut reader: Reader<impl BufRead>,
    checker: &mut Checker,
    watch: &Watch,
) -> Result<u64> {
    let mut propagator = Propagator::new(cnf.variable_count());
    for (step, clause) in cnf.clauses().enumerate() {
        watch.check_at(step)?;
        checker.add_clause(&foreign(clause)).map_err(refusal)?;
        if propagator.add(clause, |derived| confirm(checker, &derived))? {
            return Ok(0);
        }
    }
    let mut clause = Vec::new();
    for step in 1_u64.. {
        watch.check_at(step as usize * 64 + 63)?;
        let blame =
            |fault: &str| Error::Rejected(format!("step {step} of the refutation: {fault}"));
        let Some(is_deletion) = reader.next(&mut clause).map_err(|fault| blame(&fault))? else {
            break;
        };
        clause.sort_unstable();
        clause.dedup();
        if is_deletion {
            if propagator.delete(&clause) {
                // The checker keeps the formula's own clauses, which costs nothing but memory.
                let proof = DeleteClauseProof::Redundant;
                let _ = checker
                    .self_check_step(ProofStep::DeleteClause { clause: &foreign(&clause), proof });
            }
        } else if !propagator.is_satisfied(&clause)
            && clause.windows(2).all(|pair| pair[0] != !pair[1])
        {
            let derived = propagator.explain(&clause);
            confirm(
                checker,
                &derived.ok_or_else(|| blame("it does not follow by unit propagation"))?,
            )?;
            if propagator.add(&clause, |derived| confirm(checker, &derived))? {
                return Ok(step);
            }
        }
    }
    Err(Error::Rejected("the refutation ends before it reaches a contradiction".into()))
}

fn confirm(checker: &mut Checker, Derived { clause, because }: &Derived) -> Result<()> {
    // The checker has taken in a unit clause already, and keeps no hash for it.
    if matches!(because[..], [[_]]) {
        return Ok(());
    }
    // It hashes a variable that no solver has renamed by this offset.
    let lit_hash = |lit: &Lit| lit_code_hash(lit.code() + 2 * varisat_formula::Var::max_count());
    let hashes: Vec<u64> =
        because.iter().map(|reason| reason.iter().map(lit_hash).fold(0, |a, b| a ^ b)).collect();
    let step = ProofStep::AtClause {
        redundant: true,
        clause: &foreign(clause),
        propagation_hashes: &hashes,
    };
    checker.self_check_step(step).map_err(refusal)
}

fn refusal(fault: CheckerError) -> Error {
    Error::Rejected(format!("varisat's checker refuses it: {fault}"))
}

struct Verdict {
    is_unsatisfiable: bool,
}

impl ProofTranscriptProcessor for Verdict {
    fn process_step(&mut self, step: &ProofTranscriptStep) -> anyhow::Result<()> {
        self.is_unsatisfiable |= matches!(step, ProofTranscriptStep::Unsat);
        Ok(())
    }
}

fn foreign(clause: &[Lit]) -> Vec<varisat_formula::Lit> {
    clause
        .iter()
        .map(|lit| varisat_formula::Lit::from_index(lit.variable(), lit.is_positive()))
        .collect()
}

struct Reader<R> {
    proof: R,
    variables: usize,
    is_binary: bool,
    buffer: Vec<u8>,
}

impl<R: BufRead> Reader<R> {
    fn new(mut proof: R, variables: usize) -> Result<Self> {
        let start = proof.fill_buf().map_err(|error| Error::io("the refutation", error))?;
        let is_binary = start.contains(&0);
        Ok(Self { proof, variables, is_binary, buffer: Vec::new() })
    }

    /// Reads a step into `clause`, and says whether it is a deletion.
    fn next(&mut self, clause: &mut Vec<Lit>) -> Result<Option<bool>, String> {
        loop {
            self.buffer.clear();
            // No clause is longer, so a file without separators cannot fill the memory.
            let mut step = self.proof.by_ref().take(24 * self.variables as u64 + 4096);
            let end = if self.is_binary { 0 } else { b'\n' };
            if step.read_until(end, &mut self.buffer).map_err(|error| error.to_string())? == 0 {
                return Ok(None);
            }
            if self.is_binary {
                return self
                    .binary_step(clause)
                    .map(Some)
                    .ok_or_else(|| "it is cut off or damaged".into());
            }
            let line = String::from_utf8_lossy(&self.buffer);
            let mut words = line.split_ascii_whitespace().peekable();
            if words.peek().is_some_and(|&word| word != "c") {
                let is_deletion = words.next_if_eq(&"d").is_some();
                return read_clause(words, self.variables, clause).map(|()| Some(is_deletion));
            }
        }
    }

    /// A letter, then each literal as twice its number plus its sign, seven bits to a byte.
    fn binary_step(&self, clause: &mut Vec<Lit>) -> Option<bool> {
        let [letter @ (b'a' | b'd'), bytes @ .., 0] = &self.buffer[..] else { return None };
        clause.clear();
        for number in bytes.split_inclusive(|&byte| byte < 128) {
            let digits = (number.len() <= 5).then_some(number)?.iter().rev();
            let code = digits.fold(0, |code, byte| code << 7 | i64::from(byte & 127));
            let lit = Lit::from_dimacs(if code & 1 == 1 { -(code >> 1) } else { code >> 1 });
            clause.push(lit.filter(|lit| lit.variable() < self.variables)?);
        }
        Some(*letter == b'd')
    }
}
