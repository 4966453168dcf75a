//! The files of `--svg`. The first page has the name that the user gave, and later ones a number.
//!
//! Only one page waits in memory, and a numbered name replaces nothing but an earlier page. At the
//! end, no picture of an earlier run is left under these names.

use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use polycover::render::{self, Picture};
use polycover::{Error, Result};

use super::claims::{self, shown};
use super::output::{self, OutputFile};
use super::{memory, packed};

const PICTURES_PER_PAGE: usize = 1000;
/// A page's first picture is drawn whatever its size, and the rest while all have no more cells.
const CELLS_PER_PAGE: usize = 1_000_000;
const BYTES_PER_CELL: usize = 500;
/// An endless list must not fill the disk. Who sets the size of a page expects more of them.
const MAX_PAGES: usize = 10;
const MAX_CHOSEN_PAGES: usize = 999;
/// How a numbered page starts.
const MARK: &str = "<!-- a further page from polycover -->\n";

pub struct Pages {
    first: PathBuf,
    per_page: Option<NonZeroUsize>,
    /// The page in hand, and what it holds.
    file: OutputFile,
    pictures: Vec<Picture>,
    cells: usize,
    /// The number of pictures on each page before it.
    saved: Vec<usize>,
    /// Why no more pictures are taken.
    refusal: Option<String>,
}

impl Pages {
    pub fn open(first: &Path, per_page: Option<NonZeroUsize>) -> Result<Self> {
        let file = OutputFile::open(first)?;
        if per_page.is_some() && !file.has_draft() {
            return Err(Error::Invalid(format!(
                "--per-page writes numbered files, so --svg needs a file's name, not {}",
                shown(first)
            )));
        }
        let (pictures, cells, saved, refusal) = Default::default();
        Ok(Self { first: first.into(), per_page, file, pictures, cells, saved, refusal })
    }

    pub fn is_full(&self) -> bool {
        self.refusal.is_some()
    }

    /// Adds a picture of so many cells, if there is room.
    pub fn add(&mut self, cells: usize, draw: impl FnOnce() -> Picture) -> Result<()> {
        let fits = self.pictures.len() < self.per_page.map_or(PICTURES_PER_PAGE, usize::from)
            && self.cells.saturating_add(cells) <= CELLS_PER_PAGE;
        if !fits && !self.pictures.is_empty() && !self.is_full() {
            self.turn()?;
        }
        if !self.is_full() {
            self.cells += cells;
            memory::check(BYTES_PER_CELL * self.cells, "the picture")?;
            self.pictures.push(draw());
        }
        Ok(())
    }

    fn turn(&mut self) -> Result<()> {
        let most = if self.per_page.is_some() { MAX_CHOSEN_PAGES } else { MAX_PAGES };
        let number = self.saved.len() + 1;
        let next = if !self.file.has_draft() {
            Err("a stream takes one page".into())
        } else if number == most {
            Err(format!("the limit is {most} pages"))
        } else {
            OutputFile::open_picked(&numbered(&self.first, number + 1), is_page)
                .map_err(|error| error.to_string())
        };
        match next {
            Ok(next) => {
                save(std::mem::replace(&mut self.file, next), number, &self.pictures)?;
                self.saved.push(std::mem::take(&mut self.pictures).len());
                self.cells = 0;
            }
            Err(refusal) => self.refusal = Some(refusal),
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<()> {
        let number = self.saved.len() + 1;
        if self.file.has_draft() {
            for page in (number + 1..=MAX_CHOSEN_PAGES).map(|it| numbered(&self.first, it)) {
                remove_if(&page, |page| OutputFile::check_picked(page, is_page).is_ok())?;
            }
        }
        if self.pictures.is_empty() {
            let place = claims::destination(&self.first).ok().filter(|_| self.file.has_draft());
            let was_stale = place.map_or(Ok(false), |place| remove_if(&place, is_picture))?;
            let more = if was_stale { ", and the earlier one was removed" } else { "" };
            output::note(format_args!("there is nothing to draw, so no picture was saved{more}"));
            return Ok(());
        }
        save(self.file, number, &self.pictures)?;
        self.saved.push(self.pictures.len());
        let name = |number| shown(&numbered(&self.first, number));
        if number > 1 {
            let last = if number > 2 { format!(" to {}", name(number)) } else { String::new() };
            let (first, count, second) = (shown(&self.first), self.saved[0], name(2));
            output::note(format_args!(
                "{first} holds the first {count} of the drawings, which go on in {second}{last}"
            ));
        }
        if let Some(refusal) = &self.refusal {
            let total: usize = self.saved.iter().sum();
            output::note(format_args!("only the first {total} drawings were saved: {refusal}"));
        }
        Ok(())
    }
}

fn save(file: OutputFile, number: usize, pictures: &[Picture]) -> Result<()> {
    let mark = if number > 1 { MARK } else { "" };
    file.write_until(|| false, |out| write!(out, "{mark}{}", render::svg(pictures)))
}

/// `all.svg.gz` goes on in `all_002.svg.gz`, which sorts after it.
fn numbered(first: &Path, number: usize) -> PathBuf {
    let (stem, ending) = (first.with_extension(""), first.extension());
    let is_packed =
        ending.is_some_and(|it| ["gz", "xz"].iter().any(|to| it.eq_ignore_ascii_case(to)));
    let mut name = if is_packed { numbered(&stem, number) } else { stem }.into_os_string();
    if !is_packed {
        name.push(format!("_{number:03}"));
    }
    name.extend(ending.into_iter().flat_map(|ending| [".".as_ref(), ending]));
    name.into()
}

/// Removes a file that `is_ours`, unless it is a link.
fn remove_if(path: &Path, is_ours: impl Fn(&Path) -> bool) -> Result<bool> {
    let is_stale = path.symlink_metadata().is_ok_and(|about| about.is_file()) && is_ours(path);
    if is_stale {
        fs::remove_file(path).map_err(|error| Error::io(path, error))?;
    }
    Ok(is_stale)
}

fn is_page(path: &Path) -> bool {
    packed::start(path).starts_with(MARK)
}

/// Whether it opens as every picture of ours does, whatever its size.
fn is_picture(path: &Path) -> bool {
    let opening = |text: &str| {
        let lines = text.trim_start_matches(MARK).lines().take(3);
        lines.flat_map(str::chars).filter(|c| !c.is_ascii_digit()).collect::<String>()
    };
    opening(&packed::start(path)) == opening(&render::svg(&[]))
}
