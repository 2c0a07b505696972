//! Points, and blocks of drawing that can be put together.

use std::fmt;
use std::ops::Add;

use super::element::Element;

/// The shape that pictures aim for: width over height.
const ASPECT: f64 = 1.5;

/// A place or a size.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Point {
    pub x: f64,
    pub y: f64,
}

pub(crate) const fn point(x: f64, y: f64) -> Point {
    Point { x, y }
}

impl Point {
    pub fn max(self, other: Self) -> Self {
        point(self.x.max(other.x), self.y.max(other.y))
    }

    /// The height of the smallest screen that would show something of this size.
    pub fn bulk(self) -> f64 {
        self.y.max(self.x / ASPECT)
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        point(self.x + other.x, self.y + other.y)
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.x.round(), self.y.round())
    }
}

/// Elements that lie between the origin and `size`.
#[derive(Default)]
pub(super) struct Block {
    pub size: Point,
    pub elements: Vec<Element>,
}

impl Block {
    /// Adds another block, and grows to hold it.
    pub fn put(&mut self, place: Point, block: Self) {
        self.size = self.size.max(place + block.size);
        if place == Point::default() {
            self.elements.extend(block.elements);
        } else {
            self.elements.push(Element::shifted(place).with(block.elements));
        }
    }

    /// Adds a block underneath, unless it is empty.
    pub fn append(&mut self, gap: f64, block: Self) {
        if !block.elements.is_empty() {
            self.put(point(0.0, if self.elements.is_empty() { 0.0 } else { self.size.y + gap }), block);
        }
    }

    /// Sets blocks out like words, in lines no wider than `width`.
    pub fn flow(blocks: Vec<Self>, width: f64, gap: f64) -> Self {
        let mut all = Self::default();
        for (place, block) in places_in_lines(&blocks, width, gap).0.into_iter().zip(blocks) {
            all.put(place, block);
        }
        all
    }

    /// As `flow`, at the width that suits a screen best.
    pub fn pack(blocks: Vec<Self>, gap: f64) -> Self {
        let area: f64 = blocks.iter().map(|block| (block.size.x + gap) * (block.size.y + gap)).sum();
        let bulk = |width: &f64| places_in_lines(&blocks, *width, gap).1.bulk();
        let widths = (6..=24).map(|tenths| area.sqrt() * f64::from(tenths) / 10.0);
        let width = widths.min_by(|a, b| bulk(a).total_cmp(&bulk(b))).unwrap_or_default();
        Self::flow(blocks, width, gap)
    }
}

/// Where each block goes, and the size of the whole.
fn places_in_lines(blocks: &[Block], width: f64, gap: f64) -> (Vec<Point>, Point) {
    let (mut next, mut size) = (Point::default(), Point::default());
    let places = blocks.iter().map(|block| {
        if next.x > 0.0 && next.x + block.size.x > width {
            next = point(0.0, size.y + gap);
        }
        let place = next;
        size = size.max(place + block.size);
        next.x += block.size.x + gap;
        place
    });
    (places.collect(), size)
}
