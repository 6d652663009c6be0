//! A state of any puzzle, as text and as a picture.

use super::presentation::{Layout, Scene};
use super::units::Units;
use crate::hanoi::Recursion;
use crate::picture::Picture;
use crate::{Count, Error};

/// Each method is that of the puzzle's presentation, for this state.
#[doc(hidden)]
pub trait AnyView {
    fn text(&self) -> String {
        let mut text = String::new();
        self.write(&mut text);
        text
    }

    fn write(&self, out: &mut String);
    /// Returns whether there was a goal to write.
    fn write_goal(&self, out: &mut String) -> bool;
    fn entry(&self) -> String;
    fn key(&self) -> String;
    fn state_in_level(&self) -> String;
    fn to_level(&self) -> Result<String, Error>;
    fn exact_level(&self) -> Option<String>;
    fn units(&self) -> Units<'_>;
    fn caption(&self) -> String;
    fn title(&self) -> String;
    fn aim(&self) -> Option<String>;
    fn notes(&self, level: Option<&str>) -> Vec<String>;
    fn scene(&self) -> Scene;
    fn picture(&self) -> Result<Option<Picture>, Error>;
    fn recursion(&self) -> Option<Result<Recursion, Error>>;
    fn rank(&self) -> Option<Count>;
    fn layout(&self) -> Layout;
}
