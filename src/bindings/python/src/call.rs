//! Runs the library on a thread of its own, while the caller waits without the GIL.
//!
//! Only the caller runs Python: it looks for Ctrl-C, reports progress, and runs the user's
//! functions as errands. So those see their own thread and its signals, and a worker never waits
//! for an interpreter that is shutting down.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, OnceLock};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use derive_more::{Deref, DerefMut};
use polycover::{Cancel, Error, Limits, Result};
use pyo3::exceptions::{PyException, PyTimeoutError};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::errors::{class, panicked, raised};
use crate::keywords::{Keywords, refusal};
use crate::progress::Reporter;

const TICK: Duration = Duration::from_millis(20);
/// Work that is cancelled and takes longer to notice is left to end by itself.
const PATIENCE: Duration = Duration::from_millis(400);
/// As a program's main thread has.
const STACK_BYTES: usize = 8 << 20;
const MAX_THREADS: usize = 1024;

type Errand = Box<dyn FnOnce(Python) -> PyResult<()> + Send>;

enum Message {
    Errand(Errand),
    Wake,
    Done,
}

/// The waiting thread, as the work sees it.
#[derive(Clone)]
pub struct Caller {
    outbox: Sender<Message>,
    /// The first exception of an errand.
    failure: Arc<OnceLock<PyErr>>,
}

impl Caller {
    /// Runs the user's function `name`. An exception is its crash, but Ctrl-C ends the whole call.
    pub fn ask<T: Send + 'static>(
        &self,
        name: &str,
        errand: impl FnOnce(Python) -> PyResult<T> + Send + 'static,
    ) -> Result<T> {
        let (name, failure, (reply, answer)) = (name.to_owned(), self.failure.clone(), channel());
        let errand = move |py: Python| {
            let _ = reply.send(match errand(py) {
                Ok(result) => Ok(result),
                Err(error) if !error.is_instance_of::<PyException>(py) => return Err(error),
                Err(error) => {
                    let told = blame(py, &name, &error)?;
                    failure.get_or_init(|| error);
                    Err(told)
                }
            });
            Ok(())
        };
        let _ = self.outbox.send(Message::Errand(Box::new(errand)));
        answer.recv().unwrap_or(Err(Error::Stopped))
    }

    pub fn wake(&self) {
        let _ = self.outbox.send(Message::Wake);
    }
}

fn blame(py: Python, name: &str, error: &PyErr) -> PyResult<Error> {
    let is = |name| PyResult::Ok(error.is_instance(py, &class(py, name)?));
    Ok(if is("Stopped")? || error.is_instance_of::<PyTimeoutError>(py) {
        Error::Stopped
    } else if is("Rejected")? {
        Error::Rejected(format!("`{name}`: {}", error.value(py)))
    } else {
        Error::Outside(format!("`{name}` raised {error}"))
    })
}

/// A call that has not started, with the keywords that are still to be taken.
#[derive(Deref, DerefMut)]
pub struct Call<'py> {
    #[deref]
    #[deref_mut]
    keywords: Keywords<'py>,
    pub caller: Caller,
    pub cancel: Cancel,
    inbox: Receiver<Message>,
    limits: Limits,
    reporter: Option<Reporter>,
}

impl<'py> Call<'py> {
    /// A call that only Ctrl-C ends.
    pub fn unlimited(keywords: &Bound<'py, PyDict>) -> PyResult<Self> {
        let (keywords, cancel, (outbox, inbox)) =
            (Keywords::new(keywords)?, Cancel::new(), channel());
        let caller = Caller { outbox, failure: Arc::default() };
        let limits = Limits::default().cancel(cancel.clone());
        Ok(Self { keywords, caller, cancel, inbox, limits, reporter: None })
    }

    /// Takes the keywords of time, threads, memory and progress.
    pub fn new(keywords: &Bound<'py, PyDict>) -> PyResult<Self> {
        let mut call = Self::unlimited(keywords)?;
        let mut limits = std::mem::take(&mut call.limits);
        limits = call.seconds("time_limit")?.into_iter().fold(limits, Limits::time);
        let threads = call.positive("threads")?.map(|threads| threads.min(MAX_THREADS));
        limits = threads.into_iter().fold(limits, Limits::threads);
        if let Some(size) = call.any("memory_limit")? {
            let bytes = parse_size::Config::new().with_binary().parse_size(size.to_string());
            let wanted = "a number of bytes, or a size such as '2G'";
            limits = limits.memory(bytes.map_err(|_| refusal("memory_limit", wanted, &size))?);
        }
        (call.reporter, call.limits) = Reporter::listening(&mut call.keywords, limits)?;
        Ok(call)
    }

    pub fn start<T: Send + 'static>(
        self,
        work: impl FnOnce(&Limits) -> Result<T> + Send + 'static,
    ) -> PyResult<Task<T>> {
        self.keywords.finish()?;
        let Self { caller: Caller { outbox, failure }, cancel, inbox, limits, reporter, .. } = self;
        let thread = thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
            let ended = catch_unwind(AssertUnwindSafe(|| work(&limits)));
            let _ = outbox.send(Message::Done);
            ended
        })?;
        Ok(Task { thread: Some(thread), is_done: false, inbox, cancel, failure, reporter })
    }

    pub fn run<T: Send + 'static>(
        self,
        work: impl FnOnce(&Limits) -> Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let py = self.py();
        let mut task = self.start(work)?;
        while !task.is_done {
            task.attend(py)?;
        }
        task.result(py)
    }
}

/// Work under way. Dropping it stops the work.
pub struct Task<T> {
    thread: Option<JoinHandle<thread::Result<Result<T>>>>,
    pub is_done: bool,
    inbox: Receiver<Message>,
    cancel: Cancel,
    failure: Arc<OnceLock<PyErr>>,
    reporter: Option<Reporter>,
}

impl<T> Task<T> {
    /// Waits for a moment, or until the work has news.
    pub fn attend(&mut self, py: Python) -> PyResult<()> {
        let inbox = &mut self.inbox;
        match py.detach(move || inbox.recv_timeout(TICK)) {
            Ok(Message::Errand(errand)) => errand(py)?,
            Ok(Message::Done) => self.is_done = true,
            Ok(Message::Wake) | Err(_) => {}
        }
        py.check_signals()?;
        self.reporter.iter_mut().try_for_each(|reporter| reporter.report(py, self.is_done))
    }

    /// For work that is done. An exception of the user's own function comes back as it was.
    pub fn result(mut self, py: Python) -> PyResult<T> {
        let ended = self.thread.take().map_or(Ok(Err(Error::Stopped)), |thread| thread.join()?);
        ended.map_err(|panic| panicked(py, panic))?.map_err(|error| match self.failure.get() {
            Some(failure) if matches!(error, Error::Outside(_)) => failure.clone_ref(py),
            _ => raised(py, error),
        })
    }
}

impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        self.cancel.cancel();
        let deadline = Instant::now() + PATIENCE;
        while !self.is_done {
            let Some(left) = deadline.checked_duration_since(Instant::now()) else { return };
            self.is_done = matches!(self.inbox.recv_timeout(left), Ok(Message::Done));
        }
        drop(self.thread.take().map(JoinHandle::join));
    }
}
