//! A state as text and as a picture.

use super::TypedState;
use crate::hanoi::Recursion;
use crate::picture::Picture;
use crate::request::presentation::{Erasable, Layout, Presentation, Scene};
use crate::request::units::Units;
use crate::request::view::AnyView;
use crate::{Count, Error, Notation, Puzzle};

/// Each method calls the puzzle's own of that name with the state.
macro_rules! forward {
    ($($name:ident -> $result:ty;)*) => {
        $(fn $name(&self) -> $result {
            self.puzzle().$name(&self.state)
        })*
    };
}

impl<S: Erasable> AnyView for TypedState<S> {
    forward! {
        entry -> String;
        key -> String;
        state_in_level -> String;
        to_level -> Result<String, Error>;
        exact_level -> Option<String>;
        caption -> String;
        scene -> Scene;
        picture -> Result<Option<Picture>, Error>;
        recursion -> Option<Result<Recursion, Error>>;
        rank -> Option<Count>;
        title -> String;
        aim -> Option<String>;
    }

    fn write(&self, out: &mut String) {
        self.puzzle().write_state(&self.state, out);
    }

    fn write_goal(&self, out: &mut String) -> bool {
        let puzzle = self.puzzle();
        let Some(goal) = puzzle.goal(&self.state) else { return false };
        puzzle.write_state(&goal, out);
        true
    }

    fn notes(&self, level: Option<&str>) -> Vec<String> {
        self.puzzle().notes(&self.state, level)
    }

    fn units(&self) -> Units<'_> {
        Units::of(self.puzzle())
    }

    fn layout(&self) -> Layout {
        self.puzzle().layout()
    }
}
