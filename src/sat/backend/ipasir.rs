//! A solver in a shared library, through IPASIR, the interface of the SAT competition's incremental
//! track (Balyo, Biere, Iser and Sinz, Artificial Intelligence 2016).
//!
//! This is the one file with `unsafe`. It rests on the user's word that the file is an IPASIR
//! library, and keeps our side of that interface: a handle is used by one thread at a time, between `init`
//! and `release`, while the library is loaded, and is asked for values only after "satisfiable".
//!
//! Some libraries never call back to ask whether to stop. So each search has a thread of its own,
//! which is left behind if it does not end with its watch.
//!
//! It reports no conflicts. IPASIR only shows learned clauses, and a solver may resolve a conflict
//! without learning one, or learn one without a conflict.
#![allow(unsafe_code)]

use std::ffi::{CStr, c_char, c_int, c_void};
use std::fs::File;
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use libloading::Library;

use super::Solver;
use crate::sat::Lit;
use crate::support::{Error, Result, Watch};

/// How long a library may take to notice that it has to stop.
const PATIENCE: Duration = Duration::from_millis(100);
const POLL: Duration = Duration::from_millis(20);
/// As much as a program's main thread usually has.
const STACK_BYTES: usize = 8 << 20;

type Handle = *mut c_void;
type Terminate = unsafe extern "C" fn(*mut c_void) -> c_int;

/// A loaded IPASIR library, for [`Settings::with_library`](crate::Settings::with_library).
#[derive(Clone, Debug)]
pub struct SolverLibrary(Arc<Functions>);

#[derive(Debug)]
struct Functions {
    signature: String,
    init: unsafe extern "C" fn() -> Handle,
    release: unsafe extern "C" fn(Handle),
    add: unsafe extern "C" fn(Handle, i32),
    assume: unsafe extern "C" fn(Handle, i32),
    solve: unsafe extern "C" fn(Handle) -> c_int,
    val: unsafe extern "C" fn(Handle, i32) -> i32,
    set_terminate: unsafe extern "C" fn(Handle, *mut c_void, Terminate),
    /// CaDiCaL's own, to keep its remarks out of our standard output.
    set_option: Option<unsafe extern "C" fn(Handle, *const c_char, c_int)>,
    /// The functions above point into it.
    _library: Library,
}

impl SolverLibrary {
    /// Loads the file. Its code runs inside this process, so it needs the trust that you give a
    /// program, and a crash in it ends the process. Several threads may each hold a solver of it.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        // The loader would look for a bare name among the system's libraries.
        let whole = File::open(path).and_then(|_| std::path::absolute(path));
        let whole = whole.map_err(|error| Error::io(path, error))?;
        let refusal =
            |why: String| Error::Invalid(format!("{} is no IPASIR library: {why}", path.display()));
        // SAFETY: this runs the library's initialisers, which is what the user asked for.
        let library = unsafe { Library::new(whole) }.map_err(|why| refusal(why.to_string()))?;
        macro_rules! function {
            ($name:literal) => {
                // SAFETY: each type is the one that the C header gives this name, and `Functions`
                // keeps the library loaded for as long as the pointer.
                unsafe { library.get($name.as_bytes()) }
                    .map(|symbol| *symbol)
                    .map_err(|_| refusal(format!("it lacks the function `{}`", $name)))
            };
        }
        let sign: unsafe extern "C" fn() -> *const c_char = function!("ipasir_signature")?;
        // SAFETY: IPASIR returns a C string that outlives the call, and null is not read.
        let signature = unsafe { sign().as_ref().map(|text| CStr::from_ptr(text).to_owned()) };
        let signature = signature.unwrap_or_default().to_string_lossy().into_owned();
        Ok(Self(Arc::new(Functions {
            init: function!("ipasir_init")?,
            release: function!("ipasir_release")?,
            add: function!("ipasir_add")?,
            assume: function!("ipasir_assume")?,
            solve: function!("ipasir_solve")?,
            val: function!("ipasir_val")?,
            set_terminate: function!("ipasir_set_terminate")?,
            // Other solvers link CaDiCaL too, and their handles are not its own.
            set_option: function!("ccadical_set_option")
                .ok()
                .filter(|_| signature.starts_with("cadical")),
            signature,
            _library: library,
        })))
    }

    /// The name and version that the solver gives itself.
    pub fn signature(&self) -> &str {
        &self.0.signature
    }

    /// A solver without clauses, which stops with `watch`. A library that ignores the request goes
    /// on in the background, on Linux at the lowest priority, until its search or the process ends.
    pub fn open(&self, watch: &Watch) -> Result<impl Solver + use<>> {
        let (functions, watch) = (Arc::clone(&self.0), Arc::new(watch.clone()));
        // SAFETY: it takes no argument, and may be called at any time.
        let handle = unsafe { (functions.init)() };
        if handle.is_null() {
            return Err(Error::Outside(format!("`{}` made no solver", self.signature())));
        }
        // SAFETY: the handle is new, which is when CaDiCaL takes options. The watch stays at its
        // address until the handle is released, and is only read.
        unsafe {
            if let Some(set_option) = functions.set_option {
                set_option(handle, c"quiet".as_ptr(), 1);
            }
            (functions.set_terminate)(handle, Arc::as_ptr(&watch).cast_mut().cast(), should_stop);
        }
        Ok(Stoppable(Some(Instance { functions, handle, watch, variables: 0 })))
    }
}

/// # Safety
/// `watch` points to a live [`Watch`].
unsafe extern "C" fn should_stop(watch: *mut c_void) -> c_int {
    // SAFETY: the solver passes back the pointer that `open` gave it.
    unsafe { &*watch.cast::<Watch>() }.stopped().into()
}

struct Instance {
    functions: Arc<Functions>,
    handle: Handle,
    watch: Arc<Watch>,
    /// The highest variable that it has seen, counted from 1. It is asked about no other.
    variables: i32,
}

impl Instance {
    fn pass(&mut self, function: unsafe extern "C" fn(Handle, i32), lits: &[Lit]) -> Result<()> {
        for lit in lits {
            let variable = i32::try_from(lit.variable() + 1)
                .map_err(|_| Error::TooLarge(format!("literal {lit} is past IPASIR's last")))?;
            self.variables = self.variables.max(variable);
            // SAFETY: the handle is live, and the literal is neither 0 nor the least integer.
            unsafe { function(self.handle, if lit.is_positive() { variable } else { -variable }) };
        }
        Ok(())
    }

    fn add_clause(&mut self, clause: &[Lit]) -> Result<()> {
        self.pass(self.functions.add, clause)?;
        // SAFETY: the handle is live, and 0 ends a clause.
        unsafe { (self.functions.add)(self.handle, 0) };
        Ok(())
    }

    fn solve(&mut self, assumptions: &[Lit]) -> Result<Option<Vec<Lit>>> {
        self.pass(self.functions.assume, assumptions)?;
        let value = |variable: i32| {
            // SAFETY: the last call answered 10, and the variable is within those that it has seen.
            let sign = unsafe { (self.functions.val)(self.handle, variable) };
            (sign != 0).then(|| Lit::new(variable as usize - 1, sign > 0))
        };
        // SAFETY: the handle is live, and every clause is ended.
        match unsafe { (self.functions.solve)(self.handle) } {
            10 => Ok(Some((1..=self.variables).filter_map(value).collect())),
            20 => Ok(None),
            0 => self.watch.check().and(Err(Error::Stopped)),
            code => Err(Error::Outside(format!(
                "`{}` answered {code}, where IPASIR has only 0, 10 and 20",
                self.functions.signature
            ))),
        }
    }
}

// SAFETY: IPASIR ties a handle to no thread, and only the owner of the instance uses it.
unsafe impl Send for Instance {}

/// `None` once the instance was left behind.
struct Stoppable(Option<Instance>);

impl Solver for Stoppable {
    fn add_clause(&mut self, clause: &[Lit]) -> Result<()> {
        self.0.as_mut().ok_or(Error::Stopped)?.add_clause(clause)
    }

    fn solve(&mut self, assumptions: &[Lit]) -> Result<Option<Vec<Lit>>> {
        let mut instance = self.0.take().ok_or(Error::Stopped)?;
        let (watch, assumptions) = (Arc::clone(&instance.watch), assumptions.to_vec());
        let ((answer, answers), (name, names)) = (mpsc::channel(), mpsc::channel());
        let search = move || {
            let _ = name.send(thread_number());
            let _ = answer.send((instance.solve(&assumptions), instance));
        };
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(search);
        thread.map_err(|error| Error::io("a thread for the solver", error))?;
        loop {
            let has_stopped = watch.stopped();
            match answers.recv_timeout(if has_stopped { PATIENCE } else { POLL }) {
                Ok((result, instance)) => {
                    self.0 = Some(instance);
                    return result;
                }
                Err(RecvTimeoutError::Timeout) if !has_stopped => {}
                Err(_) => {
                    names.try_iter().for_each(make_way);
                    return Err(Error::Stopped);
                }
            }
        }
    }
}

#[cfg(target_os = "linux")]
use rustix::thread::gettid as thread_number;

/// Keeps a search that nobody waits for from slowing the cases that follow.
#[cfg(target_os = "linux")]
fn make_way(thread: rustix::process::Pid) {
    let _ = rustix::process::setpriority_process(Some(thread), 19);
}

#[cfg(not(target_os = "linux"))]
use {std::mem::drop as make_way, std::thread::current as thread_number};

impl Drop for Instance {
    fn drop(&mut self) {
        // SAFETY: this is the handle's last use. The watch and the library are dropped after it.
        unsafe { (self.functions.release)(self.handle) };
    }
}
