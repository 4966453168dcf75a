//! A model with its constraints, which never changes. A matrix's options keep the order of its rows.

use std::ops::ControlFlow;
use std::sync::Arc;

use itertools::Itertools;
use polycover::sat::Lit;
use polycover::{Error, Question, Result, Settings};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};

use crate::answer::{Answer, Solved, solved};
use crate::call::Call;
use crate::errors::briefly;
use crate::listing::Listing;
use crate::method::Method;
use crate::plugins::dimacs;
use crate::problem::Problem;
use crate::questions::{Counted, counted};

/// The name of a method of the library's model, its bound, and options with their signs.
type Added = (String, u32, Vec<(usize, bool)>);
/// The options, their factors, and the range of the sum.
type Row = (Vec<usize>, Vec<i8>, i64, i64);
/// The name, the range of uses and the options.
type Item = (String, u32, u32, Vec<usize>);
/// The piece, the value and the cells.
type Choice = (usize, u64, Vec<Vec<i32>>);

#[pyclass(frozen, module = "polycover._native")]
#[derive(Clone)]
pub struct Model {
    problem: Problem,
    model: Arc<polycover::Model>,
    /// The library's number of each option, and the way back.
    numbers: Arc<[usize]>,
    ranks: Arc<[usize]>,
}

fn number_in(numbers: &[usize], option: usize) -> Result<usize> {
    let unknown = || Error::Invalid(format!("there is no option {option}"));
    numbers.get(option).copied().ok_or_else(unknown)
}

#[pymethods]
impl Model {
    #[new]
    fn new(problem: Problem, added: Vec<Added>, keywords: &Bound<PyDict>) -> PyResult<Self> {
        Call::new(keywords)?.run(move |limits| {
            let mut model = polycover::Model::new(problem.case.problem.clone(), limits)?;
            let mut numbers = Vec::from_iter(0..model.placements().len());
            if problem.matrix().is_some() {
                let rows = Vec::from_iter(model.placements().map(|it| it.piece));
                numbers.sort_by_key(|&number| rows[number]);
            }
            let mut ranks = vec![0; numbers.len()];
            numbers.iter().enumerate().for_each(|(rank, &number)| ranks[number] = rank);
            for (kind, bound, options) in added {
                let lits = options.iter().map(|it| Ok(Lit::new(number_in(&numbers, it.0)?, it.1)));
                let lits = lits.collect::<Result<Vec<_>>>()?;
                let among = lits.iter().map(|lit| lit.variable());
                match &*kind {
                    "at_least" => model.at_least(bound, among),
                    "at_most" => model.at_most(bound, among),
                    "start_from" => model.start_from(among),
                    _ => model.add_clause(lits),
                }?;
            }
            Ok(Self { problem, model: model.into(), numbers: numbers.into(), ranks: ranks.into() })
        })
    }

    fn size(&self) -> usize {
        self.numbers.len()
    }

    fn items(&self, py: Python) -> PyResult<Vec<Item>> {
        let item = |it: polycover::Item| {
            let options = it.placements.iter().map(|&number| self.ranks[number]).sorted();
            (it.name, *it.uses.start(), *it.uses.end(), options.collect())
        };
        briefly(py, || Ok(self.model.items().into_iter().map(item).collect()))
    }

    fn options(&self, py: Python) -> PyResult<Vec<Choice>> {
        let board = self.problem.case.problem.board();
        let choice = |&number: &usize| {
            let placement = self.model.placement(number)?;
            let cells = placement.cells.iter().filter_map(|&it| Some(board?.coordinates(it)));
            Ok((placement.piece, self.model.value(number)?, cells.collect()))
        };
        briefly(py, || self.numbers.iter().map(choice).collect())
    }

    fn inequalities(&self, py: Python) -> PyResult<Vec<Row>> {
        let own = self.clone();
        Call::unlimited(&PyDict::new(py))?.run(move |limits| {
            let rows = own.model.inequalities(limits)?.into_iter().map(|row| {
                let terms = row.terms.iter().map(|&(number, factor)| (own.ranks[number], factor));
                let (options, factors) = terms.sorted().unzip();
                (options, factors, row.min, row.max)
            });
            Ok(rows.collect())
        })
    }

    /// The clauses, and the number of variables.
    fn formula<'py>(&self, keywords: &Bound<'py, PyDict>) -> PyResult<(Bound<'py, PyList>, usize)> {
        let (mut call, own, py) = (Call::new(keywords)?, self.clone(), keywords.py());
        let (caller, question) = (call.caller.clone(), call.reaching(Question::default())?);
        let method = Method::of_formula(&mut call, &caller)?;
        let cnf = call.run(move |limits| {
            let (problem, settings) = (own.model.problem(), method.apply(Settings::default())?);
            let minimises = problem.goal().minimises();
            let at_least = question.at_least.filter(|&value| value > 0 || minimises);
            let question = question.with_at_least(at_least);
            question.check(problem)?;
            let any = if minimises { u64::MAX } else { 0 };
            own.model.formula(at_least.or(question.at_most).unwrap_or(any), &settings, limits)
        })?;
        let (clauses, mut renamed) = (PyList::empty(py), Vec::new());
        let rank = |lit: &Lit| self.ranks.get(lit.variable()).copied().unwrap_or(lit.variable());
        for clause in cnf.clauses() {
            renamed.clear();
            renamed.extend(clause.iter().map(|lit| Lit::new(rank(lit), lit.is_positive())));
            clauses.append(dimacs(&renamed))?;
            py.check_signals()?;
        }
        Ok((clauses, cnf.variable_count()))
    }

    fn answer(&self, py: Python, options: Vec<usize>) -> PyResult<Answer> {
        briefly(py, || {
            let lits = options.iter().map(|&it| Ok(Lit::new(number_in(&self.numbers, it)?, true)));
            let packing = self.model.packing(&lits.collect::<Result<Vec<_>>>()?)?;
            Ok(Answer::new(&self.problem, packing))
        })
    }

    fn solve(&self, keywords: &Bound<PyDict>) -> PyResult<Solved> {
        let (mut call, own) = (Call::new(keywords)?, self.clone());
        let (settings, problem) = (call.settings()?, Problem { notes: None, ..own.problem });
        call.run(move |limits| solved(&problem, own.model.solve(&settings, limits)?))
    }

    fn count(&self, keywords: &Bound<PyDict>) -> PyResult<Counted> {
        let (mut call, model) = (Call::new(keywords)?, Arc::clone(&self.model));
        let settings = call.settings()?;
        call.run(move |limits| counted(model.count(&settings, limits)?))
    }

    fn solutions(&self, keywords: &Bound<PyDict>) -> PyResult<Listing> {
        let (mut call, model) = (Call::new(keywords)?, Arc::clone(&self.model));
        let (settings, mut left) =
            (call.settings()?, call.positive("limit")?.unwrap_or(usize::MAX));
        Listing::start(call, self.problem.clone(), move |limits, visit| {
            model.list(&settings, limits, |answer| {
                left -= 1;
                visit(answer)?;
                if left > 0 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            })
        })
    }
}
