//! Chooses the views that suit one board.
