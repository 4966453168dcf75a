//! Answers from someone's own judge solution: a program, or a file that it wrote.

use std::ffi::OsString;

use itertools::Itertools;

use super::{Answer, Entry, NO_SOLUTION};
use crate::input::{self, Format};
use crate::lab::trial::await_signal;
use crate::puzzle::Problem;
use crate::support::{Error, Limits, Result, child};

/// The answers in `text`, a line each, for `cases` cases. Too few or too many are wrong answers.
pub fn claims(text: &str, cases: usize) -> Vec<Answer> {
    let lines = split(text, Some(cases));
    let answer = |at| match lines.len() {
        all if all > cases && at + 1 == cases => {
            Answer::Wrong(format!("{all} answers for {cases} cases"))
        }
        _ => claimed(lines.get(at)),
    };
    (0..cases).map(answer).collect()
}

/// The answer to case `number`, counted from 1. `text` holds it alone, or the answers to all cases.
pub fn claim(text: &str, number: usize) -> Answer {
    let lines = split(text, None);
    claimed(lines.get(if lines.len() == 1 { 0 } else { number.wrapping_sub(1) }))
}

fn claimed(line: Option<&String>) -> Answer {
    let Some(line) = line else { return Answer::Wrong("no answer".into()) };
    Answer::Claimed(line.chars().filter(|c| !c.is_control()).take(1000).collect())
}

/// An answer a line, or all of them on one line, where `no tiling` is still one answer.
fn split(text: &str, cases: Option<usize>) -> Vec<String> {
    let lines = text.lines().map(|line| line.split_whitespace().collect_vec());
    let lines = lines.filter(|words| !words.is_empty()).collect_vec();
    if let [words] = &lines[..] {
        let phrases = words.chunk_by(|&word, _| word == "no").map(|it| it.join(" ")).collect_vec();
        let is_answer =
            |it: &String| NO_SOLUTION.contains(&&**it) || it.bytes().all(|b| b.is_ascii_digit());
        if phrases.iter().all(is_answer) || Some(phrases.len()) == cases {
            return phrases;
        }
    }
    lines.iter().map(|words| words.join(" ")).collect()
}

/// Runs `command` as a judge would: with all `problems` in `format` on its standard input.
///
/// A format that holds one case a file gets a run for each. A crash, or a case past the time
/// limit, is a wrong answer.
pub fn run_program(
    command: &[String],
    problems: &[Problem],
    format: Format,
    limits: &Limits,
) -> Result<Vec<Entry>> {
    let words = command.iter().map(OsString::from).collect_vec();
    let holds_many = matches!(format, Format::Boardcover2 | Format::Boardcover);
    let (mut answers, mut at_once) = (Vec::new(), if holds_many { problems.len() } else { 1 });
    while answers.len() < problems.len() {
        match run_once(&words, &problems[answers.len()..][..at_once], format, limits)? {
            Some(more) => answers.extend(more),
            // The limit is per case, so a run of many that overruns it shows nothing yet.
            None if at_once > 1 => at_once = 1,
            None => {
                answers.push(Answer::Overran);
                answers.resize(problems.len(), Answer::Unable("not run after an overrun".into()));
            }
        }
    }
    Ok(answers.into_iter().map(|answer| answer.by("program")).collect())
}

/// `None` if it ran past the time limit.
fn run_once(
    words: &[OsString],
    batch: &[Problem],
    format: Format,
    limits: &Limits,
) -> Result<Option<Vec<Answer>>> {
    let (text, untimed) = (input::write_as(batch, format)?, limits.without_time().start());
    let ended = match child::run(words, Some(text.as_bytes()), &limits.start()) {
        Err(Error::Stopped) => return untimed.check().map(|()| None),
        ended => ended?,
    };
    await_signal(&ended);
    untimed.check()?;
    let mut answers = claims(&String::from_utf8_lossy(&ended.output), batch.len());
    if !ended.status.success() {
        let first_missing = answers.iter().position(|answer| answer.fault().is_some());
        answers[first_missing.unwrap_or(batch.len() - 1)] = Answer::Wrong(ended.complaint());
    }
    Ok(Some(answers))
}
