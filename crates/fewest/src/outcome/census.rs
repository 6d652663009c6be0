//! The result of a census.

use crate::Stopped;

/// How many of the farthest states a census shows.
pub(crate) const FEW: usize = 5;

/// How many states lie at each distance from a start.
#[derive(Clone, Debug)]
pub struct Census<State> {
    layers: Vec<Layer>,
    farthest: Vec<State>,
    stopped: Option<Stopped>,
}

/// The states at one distance, or at one cost where moves have costs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Layer {
    /// How far they are from the start.
    pub distance: u64,
    /// How many there are.
    pub states: u64,
}

impl<State> Census<State> {
    /// The layers that were finished, nearest first. None is empty.
    pub fn layers(&self) -> &[Layer] {
        &self.layers
    }

    /// The number of states in all layers.
    pub fn states(&self) -> u64 {
        self.layers.iter().map(|layer| layer.states).sum()
    }

    /// The greatest distance, if the census is complete.
    pub fn radius(&self) -> Option<u64> {
        self.layers.last().filter(|_| self.stopped.is_none()).map(|layer| layer.distance)
    }

    /// Up to five states at the greatest distance, if the census is complete.
    pub fn farthest(&self) -> &[State] {
        if self.stopped.is_none() { &self.farthest } else { &[] }
    }

    /// The limit that ended the census early. Its lower bound is one on the radius.
    pub fn stopped(&self) -> Option<&Stopped> {
        self.stopped.as_ref()
    }

    pub(crate) fn of(layers: Vec<Layer>, farthest: Vec<State>, stopped: Option<Stopped>) -> Self {
        Self { layers, farthest, stopped }
    }

    pub(crate) fn refused(stopped: Stopped) -> Self {
        Self { layers: Vec::new(), farthest: Vec::new(), stopped: Some(stopped) }
    }

    pub(crate) fn into_layers(self) -> Vec<Layer> {
        self.layers
    }

    pub(crate) fn map<Other>(self, convert: impl FnMut(State) -> Other) -> Census<Other> {
        Census {
            layers: self.layers,
            farthest: self.farthest.into_iter().map(convert).collect(),
            stopped: self.stopped,
        }
    }
}
