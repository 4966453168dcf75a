//! A counting sweep that runs only during its turns.
//!
//! It keeps its stack on a thread of its own, and waits there before a layer that its terms do not
//! cover. So it never runs beside its caller, and the race repeats from run to run.

use std::sync::{Mutex, PoisonError, mpsc};
use std::thread::{Builder, Scope};

use num_bigint::BigUint;

use crate::engine::census::Census;
use crate::engine::exact::sweep::Sweep;
use crate::support::{Cancel, Error, Result, Watch};

/// Limits on work.
#[derive(Clone, Copy, Default)]
pub(super) struct Terms {
    /// On that of all turns together.
    pub(super) all: f64,
    /// On what is left, if each layer costs as much as the next.
    pub(super) forecast: f64,
    /// So much it may do whatever the forecast.
    pub(super) owed: f64,
}

#[derive(Clone, Copy, Default)]
struct Position {
    spent: f64,
    /// The work of the next layer.
    next: f64,
    /// At most so many are left.
    layers: usize,
}

impl Position {
    fn accepts(self, Terms { all, forecast, owed }: Terms) -> bool {
        let due = self.spent + self.next;
        due <= all && (due <= owed || self.next * self.layers as f64 <= forecast)
    }
}

enum Halt {
    Waits(Position),
    Ended(Result<BigUint>),
}

/// Dropping it ends the thread.
pub(super) struct Sweeping {
    position: Position,
    terms: mpsc::Sender<Terms>,
    halts: mpsc::Receiver<Halt>,
}

impl Sweeping {
    /// `None` if the system has no thread to give.
    pub(super) fn new<'scope>(
        scope: &'scope Scope<'scope, '_>,
        sweep: &'scope Sweep,
        Census { cover, target, .. }: Census,
        watch: &Watch,
    ) -> Option<Self> {
        let ((terms, offers), (halt, halts)) = (mpsc::channel(), mpsc::channel());
        let layers = cover.anchored().iter().filter(|options| !options.is_empty()).count();
        let position = Position { layers, ..Position::default() };
        let (dropped, end) = (Cancel::new(), halt.clone());
        let watch = watch.or_cancel(&dropped);
        let serve = move || {
            let Ok(first) = offers.recv() else { return };
            let state = Mutex::new((position, first, offers));
            let watch = watch.with_toll(move |layer| {
                let (position, terms, offers) =
                    &mut *state.lock().unwrap_or_else(PoisonError::into_inner);
                position.next = layer.0 as f64;
                while !position.accepts(*terms) {
                    let _ = halt.send(Halt::Waits(*position));
                    let Ok(offer) = offers.recv() else { return dropped.cancel() };
                    *terms = offer;
                }
                position.spent += position.next;
                position.layers = position.layers.saturating_sub(1);
            });
            let ended = sweep.count(target, usize::MAX, &watch);
            let _ = end.send(Halt::Ended(ended.and_then(|it| it.or(Err(Error::Stopped)))));
        };
        Builder::new().spawn_scoped(scope, serve).ok().map(|_| Self { position, terms, halts })
    }

    pub(super) fn spent(&self) -> f64 {
        self.position.spent
    }

    /// What it will have spent after its next layer.
    pub(super) fn due(&self) -> f64 {
        self.position.spent + self.position.next
    }

    pub(super) fn accepts(&self, terms: Terms) -> bool {
        self.position.accepts(terms)
    }

    /// The count, if it ends within `terms`.
    pub(super) fn go_on(&mut self, terms: Terms) -> Result<Option<BigUint>> {
        let _ = self.terms.send(terms);
        // Only a panic leaves no answer, and the scope passes that on.
        match self.halts.recv().or(Err(Error::Stopped))? {
            Halt::Waits(position) => {
                self.position = position;
                Ok(None)
            }
            Halt::Ended(ended) => ended.map(Some),
        }
    }
}
