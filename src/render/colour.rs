//! Colours as numbers. What a user wrote is parsed, and none of its text reaches a picture.

use color::{AlphaColor, Hsl, Srgb};

use crate::puzzle::Piece;

/// Light enough for black text: a number in the 256-colour terminal palette, and a softer RGB.
pub(super) const PALETTE: [(u8, u32); 12] = [
    (75, 0x7db4e6),
    (215, 0xf7b267),
    (114, 0x8ccb8c),
    (210, 0xee8a85),
    (141, 0xb79ce0),
    (227, 0xf6e27a),
    (80, 0x6fd0c8),
    (218, 0xf5b5d8),
    (137, 0xc49c7c),
    (149, 0xc5dd6e),
    (153, 0xc4def5),
    (170, 0xd584c4),
];

/// Whether pictures understand a piece's colour: a CSS colour, such as `teal` or `#c33`. A piece
/// with any other gets one as if it had none.
///
/// ```
/// assert!(polycover::render::is_colour("rgb(200, 30, 30)"));
/// assert!(!polycover::render::is_colour("url(elsewhere)"));
/// ```
pub fn is_colour(text: &str) -> bool {
    Colour::parse(text).is_some()
}

/// Red, green and blue. It displays as SVG writes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, derive_more::Display)]
#[display("#{_0:06x}")]
pub(super) struct Colour(u32);

impl Colour {
    /// For the terminal alone: text that is concealed, or else faint, but can still be copied.
    pub(super) const HIDDEN: Self = Self(1 << 24);
    pub(super) const WHITE: Self = Self(0xff_ffff);
    pub(super) const BLACK: Self = Self(0);
    /// Of a piece that stays on the table.
    pub(super) const SPARE: Self = Self(0xdb_dbdb);

    /// One of an endless series, in which those that come close together differ most.
    pub(super) fn numbered(number: usize) -> Self {
        const GOLDEN_ANGLE: f64 = 137.507_764;
        PALETTE.get(number).map(|&(_, rgb)| Self(rgb)).unwrap_or_else(|| {
            let hue = (number as f64 * GOLDEN_ANGLE % 360.0) as f32;
            let (saturation, lightness) =
                ([75.0, 45.0][number % 2], [60.0, 85.0, 72.0][number % 3]);
            Self::on_white(AlphaColor::<Hsl>::new([hue, saturation, lightness, 1.0]).convert())
        })
    }

    /// The colour that the user gave to `piece`, or that its name says.
    pub(super) fn chosen(piece: &Piece) -> Option<Self> {
        let word = Some(&piece.name).filter(|name| name.bytes().all(|c| c.is_ascii_alphabetic()));
        piece.colour.iter().chain(word).find_map(|text| Self::parse(text))
    }

    pub(super) fn of(kind: usize, piece: &Piece) -> Self {
        Self::chosen(piece).unwrap_or(Self::numbered(kind))
    }

    fn parse(text: &str) -> Option<Self> {
        // The parser knows "light blue" only as one word.
        let is_words = text.bytes().all(|c| c.is_ascii_alphabetic() || c == b' ');
        let text = if is_words { text.replace(' ', "") } else { text.trim().into() };
        Some(Self::on_white(color::parse_color(&text).ok()?.to_alpha_color()))
    }

    fn on_white(colour: AlphaColor<Srgb>) -> Self {
        let opaque = Self(u32::from_be_bytes(colour.to_rgba8().to_u8_array()) >> 8);
        Self::WHITE.mixed(opaque, f64::from(colour.components[3]))
    }

    fn channels(self) -> [u8; 3] {
        let [_, channels @ ..] = self.0.to_be_bytes();
        channels
    }

    fn mixed(self, other: Self, share: f64) -> Self {
        let [red, green, blue] = [0, 1, 2].map(|at| {
            let [from, to] = [self, other].map(|colour| f64::from(colour.channels()[at]));
            (from + (to - from) * share).round() as u8
        });
        Self(u32::from_be_bytes([0, red, green, blue]))
    }

    /// Tells touching copies apart where there are no outlines. Shade 0 is the colour itself.
    pub(super) fn shade(self, number: usize) -> Self {
        let share = 1.0 - 0.7_f64.powf(number.div_ceil(2) as f64);
        match number % 2 {
            0 => self.mixed(Self::BLACK, share / 2.0),
            _ => self.mixed(Self::WHITE, share.powf(0.8)),
        }
    }

    /// Black or white, whichever can be read on this colour.
    pub(super) fn ink(self) -> Self {
        let [red, green, blue] = self.channels().map(u32::from);
        if 299 * red + 587 * green + 114 * blue < 110_000 { Self::WHITE } else { Self::BLACK }
    }

    /// The attributes that fill a shape with this colour, and give a dark one a light outline.
    pub(super) fn paint(self, darkness: f64) -> String {
        let stroke = if self.ink() == Self::WHITE { " stroke=\"#ccc\"" } else { "" };
        format!("fill=\"{}\"{stroke}", self.mixed(Self::BLACK, darkness))
    }

    /// The terminal's parameters for text on this colour.
    pub(super) fn ansi(self) -> String {
        if self == Self::HIDDEN {
            return "0;2;8".into();
        }
        let (ink, [red, green, blue]) =
            (if self.ink() == Self::WHITE { 231 } else { 16 }, self.channels());
        match PALETTE.iter().find(|&&(_, rgb)| rgb == self.0) {
            Some((number, _)) => format!("38;5;{ink};48;5;{number}"),
            None => format!("38;5;{ink};48;2;{red};{green};{blue}"),
        }
    }
}
