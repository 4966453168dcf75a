//! What another solver printed: SAT-competition output, MiniSat's result file, MaxSAT output or
//! pseudo-Boolean output.

use super::Lit;
use crate::error::InputError;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Claim {
    Satisfiable,
    Optimal,
    Unsatisfiable,
    Unknown,
}

/// A solver's word. Nothing in it has been checked against a formula.
#[derive(Debug)]
pub(crate) struct Output {
    pub(crate) claim: Claim,
    /// The value of each variable that the model names, if a model was printed.
    pub(crate) values: Option<Vec<Option<bool>>>,
}

/// Reads the output for a formula of `variables` variables. Where a solver prints improving
/// models, the last one counts.
pub(crate) fn read(text: &str, variables: usize) -> Result<Output, InputError> {
    let mut claim = None;
    let mut values: Option<Vec<Option<bool>>> = None;
    // MiniSat's result file has its literals on bare lines after `SAT`.
    let mut bare_model = false;
    let mut model_ended = false;
    for (line, number) in text.lines().map(str::trim).zip(1..) {
        let (head, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let literals = match head {
            "v" | "V" => rest,
            _ if bare_model && head.parse::<i64>().is_ok() => line,
            _ => {
                let said = status(if head == "s" { rest.trim() } else { line });
                if head == "s" && said.is_none() {
                    return Err(InputError::at_line(number, format!("unknown status `{line}`")));
                }
                bare_model |= line == "SAT";
                claim = said.or(claim);
                model_ended |= head == "o" || rest.starts_with("Answer");
                continue;
            }
        };
        if std::mem::take(&mut model_ended) {
            values = None;
        }
        let model = values.get_or_insert_with(|| vec![None; variables]);
        model_ended =
            assign(literals.trim(), model).map_err(|why| InputError::at_line(number, why))?;
    }
    match (claim, values.is_some()) {
        (None, false) => {
            Err(InputError::whole("no status line such as `s SATISFIABLE`, and no model"))
        }
        (Some(Claim::Unsatisfiable), true) => {
            Err(InputError::whole("it says unsatisfiable, but also holds a model"))
        }
        (Some(Claim::Satisfiable | Claim::Optimal), false) if variables > 0 => {
            Err(InputError::whole(
                "it says satisfiable, but holds no model; ask the solver to print one",
            ))
        }
        (Some(claim @ (Claim::Satisfiable | Claim::Optimal)), false) => {
            Ok(Output { claim, values: Some(Vec::new()) })
        }
        (None | Some(Claim::Unknown), true) => Ok(Output { claim: Claim::Satisfiable, values }),
        (Some(claim), _) => Ok(Output { claim, values }),
    }
}

fn status(words: &str) -> Option<Claim> {
    match words.to_ascii_uppercase().as_str() {
        "SAT" | "SATISFIABLE" => Some(Claim::Satisfiable),
        "OPTIMUM FOUND" | "OPTIMUM" => Some(Claim::Optimal),
        "UNSAT" | "UNSATISFIABLE" => Some(Claim::Unsatisfiable),
        "UNKNOWN" | "INDET" | "INDETERMINATE" | "UNSUPPORTED" => Some(Claim::Unknown),
        _ => None,
    }
}

/// Records one line of a model, and says whether it was the last.
fn assign(line: &str, model: &mut [Option<bool>]) -> Result<bool, String> {
    let is_first = || model.iter().all(Option::is_none);
    let is_bits = line.bytes().all(|byte| byte == b'0' || byte == b'1');
    // Solvers drop unused variables from the end, but a short string could be one literal.
    let is_too_long_for_a_literal = line.len() > model.len().to_string().len();
    let fits = line.len() == model.len() || is_too_long_for_a_literal && line.len() < model.len();
    if is_bits && !line.is_empty() && fits && is_first() {
        model.iter_mut().zip(line.bytes()).for_each(|(value, bit)| *value = Some(bit == b'1'));
        return Ok(true);
    }
    for word in line.split_whitespace() {
        if word == "0" {
            return Ok(true);
        }
        let (sign, digits) = word.strip_prefix(['-', '~']).map_or((1, word), |rest| (-1, rest));
        let number = digits.strip_prefix('x').unwrap_or(digits).parse::<u32>().ok();
        let lit = number.and_then(|number| Lit::from_dimacs(sign * i64::from(number)));
        let Some(lit) = lit.filter(|lit| lit.variable() < model.len()) else {
            return Err(super::no_literal(word, model.len()));
        };
        if model[lit.variable()].replace(lit.is_positive()) == Some(!lit.is_positive()) {
            return Err(format!("variable {} is both true and false", lit.variable() + 1));
        }
    }
    Ok(false)
}
