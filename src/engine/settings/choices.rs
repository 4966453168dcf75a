//! The choices of a method and an encoding as a user names them, the same in every front end.

use super::{Search, Settings, Via};
use crate::engine::{Engine, Method};
use crate::reduce::Shortcut;
use crate::sat::encode::Over;
use crate::sat::{AtMostOne, Counter};
use crate::support::{Error, Result, position};

/// Changes to [`Settings`]. What is not chosen stays as it is.
///
/// ```
/// use polycover::{AtMostOne, Choices, Engine, Settings};
///
/// let choices = Choices { at_most_one: Some(AtMostOne::Ladder), ..Choices::default() };
/// assert_eq!(choices.apply(Settings::default())?.engine, Engine::Sat);
/// # Ok::<(), polycover::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Choices {
    /// For [`Settings::engine`].
    pub engine: Option<Engine>,
    /// For [`Settings::solver`].
    pub solver: Option<Vec<String>>,
    /// For [`Settings::via`].
    pub via: Option<Via>,
    /// Whether to start from [`Settings::plain`].
    pub plain: bool,
    /// For [`Settings::at_most_one`].
    pub at_most_one: Option<AtMostOne>,
    /// For [`Settings::counter`].
    pub counter: Option<Counter>,
    /// For [`Settings::over`].
    pub over: Option<Over>,
    /// For [`Settings::search`].
    pub search: Option<Search>,
    /// Whether each bound gets a fresh solver.
    pub fresh: bool,
    /// For [`Settings::shuffle`].
    pub shuffle: Option<u64>,
    /// The shortcuts to switch on.
    pub with: Vec<Shortcut>,
    /// The names of the shortcuts and methods to switch off.
    pub without: Vec<String>,
}

impl Choices {
    /// Changes `usual`, whose plug-ins stay. A choice that only shapes formulas makes the SAT engine
    /// the default, or it could go unused.
    pub fn apply(&self, usual: Settings) -> Result<Settings> {
        let mut settings = if self.plain {
            Settings { plugins: usual.plugins, ..Settings::plain() }
        } else {
            usual
        };
        for &step in &self.with {
            settings = settings.with(step, true);
        }
        for name in &self.without {
            position("shortcut or method", name, &[Shortcut::NAMES, Method::NAMES].concat())?;
            settings = match name.parse::<Shortcut>() {
                Ok(step) if self.with.contains(&step) => {
                    let cause = format!("`{step}` is in both `with = ...` and `without = ...`");
                    return Err(Error::Invalid(cause));
                }
                Ok(step) => settings.with(step, false),
                Err(_) => settings.with_method(name.parse()?, false),
            };
        }
        settings.at_most_one = self.at_most_one.unwrap_or(settings.at_most_one);
        settings.counter = self.counter.unwrap_or(settings.counter);
        settings.over = self.over.unwrap_or(settings.over);
        settings.search = self.search.unwrap_or(settings.search);
        settings.incremental = !self.fresh;
        settings.shuffle = self.shuffle.or(settings.shuffle);
        let encodes = self.at_most_one.is_some() || self.counter.is_some() || self.over.is_some();
        if encodes || self.search.is_some() || self.fresh || self.shuffle.is_some() {
            settings.engine = Engine::Sat;
        }
        settings.engine = self.engine.unwrap_or(settings.engine);
        settings.solver = self.solver.clone().or(settings.solver);
        settings.via = self.via.unwrap_or(settings.via);
        let Settings { engine, via, .. } = settings;
        if engine != Engine::Auto && engine != settings.chosen_engine() {
            return Err(Error::Invalid(format!("a solver needs `engine = sat`, not {engine}")));
        } else if via != Via::Dimacs && settings.solver.is_none() {
            return Err(Error::Invalid(format!(
                "`via = {via}` needs a `solver = ...` that reads it"
            )));
        }
        Ok(settings)
    }
}
