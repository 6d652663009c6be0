//! Stretches of the dictionary order of move sequences. They need no search tree to mean something.

use serde::{Deserialize, Serialize};

/// Moves from the start, each as a number that rises in move order.
pub(crate) type Prefix = Vec<u32>;

/// A place in the dictionary order, in which a sequence comes just before its continuations.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum Mark {
    Before(Prefix),
    End,
}

impl Mark {
    pub(crate) const BEGINNING: Self = Self::Before(Vec::new());

    fn is_at_or_before(&self, sequence: &[u32]) -> bool {
        matches!(self, Self::Before(prefix) if prefix[..] <= *sequence)
    }

    fn lies_below(&self, node: &[u32]) -> bool {
        matches!(self, Self::Before(prefix) if prefix.len() > node.len() && prefix.starts_with(node))
    }

    fn renumbered<E>(&self, change: impl Fn(&[u32]) -> Result<Prefix, E>) -> Result<Self, E> {
        match self {
            Self::Before(prefix) => change(prefix).map(Self::Before),
            Self::End => Ok(Self::End),
        }
    }
}

/// The sequences between two marks.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Span {
    pub(crate) from: Mark,
    pub(crate) to: Mark,
}

impl Span {
    pub(crate) const ALL: Self = Self { from: Mark::BEGINNING, to: Mark::End };

    pub(crate) fn before(sequence: &[u32]) -> Self {
        Self { to: Mark::Before(sequence.to_vec()), ..Self::ALL }
    }

    /// The sequence and all after it.
    pub(crate) fn onward_from(sequence: &[u32]) -> Self {
        Self { from: Mark::Before(sequence.to_vec()), ..Self::ALL }
    }

    fn overlaps(&self, other: &Self) -> bool {
        (&self.from).max(&other.from) < (&self.to).min(&other.to)
    }

    /// The same span in another numbering of the moves, which must keep their order.
    pub(crate) fn renumbered<E>(
        &self,
        change: impl Fn(&[u32]) -> Result<Prefix, E>,
    ) -> Result<Self, E> {
        Ok(Self { from: self.from.renumbered(&change)?, to: self.to.renumbered(&change)? })
    }
}

/// A set of sequences, as spans that are in order and do not touch.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Vec<Span>")]
pub(crate) struct Spans(Vec<Span>);

impl Spans {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn is_all(&self) -> bool {
        self.0 == [Span::ALL]
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Span> {
        self.0.iter()
    }

    pub(crate) fn insert(&mut self, mut span: Span) {
        if span.from >= span.to {
            return;
        }
        let first = self.0.partition_point(|known| known.to < span.from);
        let end = self.0.partition_point(|known| known.from <= span.to);
        for joined in self.0.drain(first..end) {
            span = Span { from: span.from.min(joined.from), to: span.to.max(joined.to) };
        }
        self.0.insert(first, span);
    }

    pub(crate) fn complement(&self) -> Self {
        let starts = [Mark::BEGINNING].into_iter().chain(self.iter().map(|span| span.to.clone()));
        let ends = self.iter().map(|span| span.from.clone()).chain([Mark::End]);
        starts.zip(ends).map(|(from, to)| Span { from, to }).collect()
    }

    pub(crate) fn within(&self, frame: &Span) -> Self {
        let cut = |span: &Span| Span {
            from: (&span.from).max(&frame.from).clone(),
            to: (&span.to).min(&frame.to).clone(),
        };
        self.iter().filter(|span| span.overlaps(frame)).map(cut).collect()
    }

    pub(super) fn overlaps(&self, other: &Span) -> bool {
        self.iter().any(|span| span.overlaps(other))
    }

    pub(super) fn contains(&self, sequence: &[u32]) -> bool {
        self.iter()
            .any(|span| span.from.is_at_or_before(sequence) && !span.to.is_at_or_before(sequence))
    }

    /// Whether it may hold some continuations of `node` and not others.
    pub(super) fn divides(&self, node: &[u32]) -> bool {
        self.iter().any(|span| span.from.lies_below(node) || span.to.lies_below(node))
    }
}

impl Extend<Span> for Spans {
    fn extend<I: IntoIterator<Item = Span>>(&mut self, spans: I) {
        spans.into_iter().for_each(|span| self.insert(span));
    }
}

impl FromIterator<Span> for Spans {
    fn from_iter<I: IntoIterator<Item = Span>>(spans: I) -> Self {
        let mut set = Self::default();
        set.extend(spans);
        set
    }
}

impl From<Vec<Span>> for Spans {
    fn from(spans: Vec<Span>) -> Self {
        spans.into_iter().collect()
    }
}

impl IntoIterator for Spans {
    type Item = Span;
    type IntoIter = std::vec::IntoIter<Span>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}
