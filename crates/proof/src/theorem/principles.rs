//! Theorems that settle some positions of a game, or say how its sums play, and so are no law of all positions.

use crate::law::Evidence;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Principle {
    ChompHook,
    ChompPairing,
    CramSymmetry,
    CramStrip,
    Fusion,
    MisereNim,
}

impl Principle {
    pub fn evidence(self) -> Evidence {
        Evidence::Proved
    }

    pub fn statement(self) -> &'static str {
        match self {
            Principle::ChompHook => {
                "The hook theorem: one row and one column are two Nim heaps, of their cells beside the corner."
            }
            Principle::ChompPairing => {
                "The pairing theorems: two rows lose exactly when the first is one longer, and a position whose \
    first row and column are equally long is won by leaving only those."
            }
            Principle::CramSymmetry => {
                "The symmetry theorem: on a board that a half turn maps to itself, a player can answer each \
    domino with its image. That is the second player if no cell or domino lies at the centre, and the first, after \
    covering it, if a domino does."
            }
            Principle::CramStrip => {
                "The theorem of Guy and Smith: a strip is a heap of Dawson's Kayles (0.07), whose values have \
    period 34 from heap 53."
            }
            Principle::Fusion => {
                "The colon and fusion principles of Berlekamp, Conway and Guy: a cycle may be fused to a vertex, \
    each loop is worth 1, and an edge that carries the value v is worth v + 1."
            }
            Principle::MisereNim => {
                "Misere sums of subtraction games play like misere Nim (Bouton, Ferguson): with the normal-play values, \
             the player to move loses when the xor is 0 and some value is above 1, or the xor is 1 and none is."
            }
        }
    }
}
