//! The user's own solver and encodings, in the place of ours.

use std::fmt;
use std::sync::Arc;

use super::Settings;
use crate::engine::Engine;
use crate::sat::backend::Backend;
use crate::sat::encode::Encoding;
use crate::sat::{AtMostOneEncoding, CounterEncoding, Solver};
use crate::support::{Result, Watch};

type Opener = dyn Fn(&Watch) -> Result<Box<dyn Solver>> + Send + Sync;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Plugins {
    pub(super) solver: Option<Plugin<Opener>>,
    /// Whether `solver` is a shared library.
    is_library: bool,
    at_most_one: Option<Plugin<dyn AtMostOneEncoding>>,
    counter: Option<Plugin<dyn CounterEncoding>>,
}

/// Equal only to its own clones.
pub(super) struct Plugin<T: ?Sized> {
    name: String,
    code: Arc<T>,
}

impl<T: ?Sized> Clone for Plugin<T> {
    fn clone(&self) -> Self {
        Self { name: self.name.clone(), code: Arc::clone(&self.code) }
    }
}

impl<T: ?Sized> PartialEq for Plugin<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.code, &other.code)
    }
}

impl<T: ?Sized> Eq for Plugin<T> {}

impl<T: ?Sized> fmt::Debug for Plugin<T> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.name.fmt(out)
    }
}

impl Settings {
    /// The same settings with your solver, which implies [`Engine::Sat`]. `open` makes an empty one
    /// for each formula, and is given the watch that tells it when to stop.
    pub fn with_solver<S: Solver + 'static>(
        mut self,
        name: impl Into<String>,
        open: impl Fn(&Watch) -> Result<S> + Send + Sync + 'static,
    ) -> Self {
        let boxed = move |watch: &Watch| Ok(Box::new(open(watch)?) as Box<dyn Solver>);
        self.plugins.solver = Some(Plugin { name: name.into(), code: Arc::new(boxed) });
        self.plugins.is_library = false;
        self
    }

    /// The same settings with an IPASIR library as the solver, which implies [`Engine::Sat`].
    ///
    /// ```no_run
    /// use polycover::{Settings, sat::SolverLibrary};
    ///
    /// let settings = Settings::default().with_library(SolverLibrary::load("libcadical.so")?);
    /// # Ok::<(), polycover::Error>(())
    /// ```
    #[cfg(feature = "native")]
    pub fn with_library(self, library: crate::sat::SolverLibrary) -> Self {
        let name = library.signature().to_owned();
        let mut settings = self.with_solver(name, move |watch| library.open(watch));
        settings.plugins.is_library = true;
        settings
    }

    /// Whether the solver is a program or a shared library.
    pub fn has_outside_solver(&self) -> bool {
        self.plugins.is_library || self.solver.is_some() && self.plugins.solver.is_none()
    }

    /// The command and the names of the code that is not ours, and whose "no more" nothing checks.
    pub(crate) fn strangers(&self) -> Vec<&String> {
        let Plugins { solver, at_most_one, counter, .. } = &self.plugins;
        let names = [
            solver.as_ref().map(|it| &it.name),
            at_most_one.as_ref().map(|it| &it.name),
            counter.as_ref().map(|it| &it.name),
        ];
        self.solver.iter().flatten().chain(names.into_iter().flatten()).collect()
    }

    /// The same settings with your encoding in place of [`Self::at_most_one`].
    ///
    /// So that it is used, [`Engine::Auto`] becomes [`Engine::Sat`].
    pub fn with_at_most_one(mut self, encoding: impl AtMostOneEncoding + 'static) -> Self {
        self.plugins.at_most_one =
            Some(Plugin { name: encoding.name().into(), code: Arc::new(encoding) });
        self.favouring_sat()
    }

    /// The same settings with your encoding in place of [`Self::counter`].
    ///
    /// So that it is used, [`Engine::Auto`] becomes [`Engine::Sat`].
    pub fn with_counter(mut self, encoding: impl CounterEncoding + 'static) -> Self {
        self.plugins.counter =
            Some(Plugin { name: encoding.name().into(), code: Arc::new(encoding) });
        self.favouring_sat()
    }

    fn favouring_sat(self) -> Self {
        if self.engine == Engine::Auto { self.with_engine(Engine::Sat) } else { self }
    }

    /// A solver without clauses.
    pub(crate) fn open_backend(&self, watch: &Watch) -> Result<Backend<'static>> {
        let backend = match (&self.plugins.solver, &self.solver) {
            (Some(own), _) => Backend::stranger(&own.name, (own.code)(watch)?, watch),
            (None, Some(command)) => Backend::program(command, watch)?,
            (None, None) => Backend::varisat(watch),
        };
        Ok(backend.shuffled(self.shuffle))
    }
}

impl From<&Settings> for Encoding {
    fn from(settings: &Settings) -> Self {
        let Plugins { at_most_one, counter, .. } = settings.plugins.clone();
        Self {
            at_most_one: at_most_one
                .map_or_else(|| Arc::new(settings.at_most_one) as _, |it| it.code),
            counter: counter.map_or_else(|| Arc::new(settings.counter) as _, |it| it.code),
            over: settings.over,
            shortcuts: settings.shortcuts,
        }
    }
}
