//! Most moves replace or remove a few items of the row. Where a position fits in one word, that is done to its key.

use sprague_core::game::{Builtin, Collection, Expr, ExprKind, Shape};

use super::closures::{Code, Compiler};
use super::runtime::Runtime;

/// Places count from the first of the numbers beside the row.
enum Edit {
    Beside(usize, Code),
    Replace(Code, Code),
    Remove(Code),
}

/// In the order in which they are made.
pub struct Edits(Vec<Edit>);

impl Edits {
    /// `None` unless the component is made from the position by edits alone.
    pub fn new(component: &Expr, shape: Shape, compiler: &mut Compiler) -> Option<Self> {
        let (mut edits, before) = (Vec::new(), shape.row()?);
        let mut row = match (shape, &component.kind) {
            (Shape::List | Shape::Text, _) => component,
            (_, ExprKind::Collection(Collection::Tuple, parts)) if parts.len() == shape.parts().len() => {
                for (place, number) in parts[..before].iter().chain(&parts[before + 1..]).enumerate() {
                    edits.push(Edit::Beside(place, compiler.expr(number)?));
                }
                &parts[before]
            }
            _ => return None,
        };
        while !row.is_slot(before) {
            let ExprKind::Builtin(builtin @ (Builtin::Replace | Builtin::Remove), arguments) = &row.kind else {
                return None;
            };
            let at = compiler.expr(&arguments[1])?;
            edits.push(match builtin {
                Builtin::Replace => Edit::Replace(at, compiler.expr(&arguments[2])?),
                _ => Edit::Remove(at),
            });
            row = &arguments[0];
        }
        edits.reverse();
        Some(Edits(edits))
    }

    /// The key of the component. `None` leaves it to the usual way, as for a fault or an item of another width.
    #[inline(always)]
    pub fn key(&self, runtime: &mut Runtime) -> Option<u64> {
        let mut key = runtime.keys.loaded?;
        for edit in &self.0 {
            match edit {
                Edit::Beside(place, number) => key.replace(*place, number.get(runtime)?)?,
                Edit::Replace(at, item) => {
                    let (at, item) = (at.get(runtime)?, item.get(runtime)?);
                    key.replace(key.place(at)?, runtime.as_packed(item)?)?;
                }
                Edit::Remove(at) => key.remove(key.place(at.get(runtime)?)?),
            }
        }
        key.head()
    }
}
