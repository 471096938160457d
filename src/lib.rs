//! A solver for impartial games.

mod budget;
mod game;
mod table;
