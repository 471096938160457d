//! Shows bad input with the place in the source.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use sprague_core::game::Diagnostic;

pub fn diagnostic_text(diagnostic: &Diagnostic, coloured: bool) -> String {
    let details = &diagnostic.0;
    if let (None, Some(help)) = (&details.place, &details.help) {
        return format!("{}\nhelp: {help}", diagnostic_text(&Diagnostic::new(&details.message), coloured));
    }
    let mut group = Group::with_title(Level::ERROR.primary_title(&details.message));
    if let Some((source, span)) = &details.place {
        let snippet = Snippet::source(&source.text).path(&source.name);
        group = group.element(snippet.annotation(AnnotationKind::Primary.span(span.start..span.end)));
    }
    if let Some(help) = &details.help {
        group = group.element(Level::HELP.message(help));
    }
    if coloured { Renderer::styled() } else { Renderer::plain() }.render(&[group])
}
