//! Automorphisms of a graph. Any that are missed only make the search slower.

use super::bits::Bits;

const MOST_AUTOMORPHISMS: usize = 255;
/// Vertices that may be given an image before the search for more automorphisms ends.
const MOST_STEPS: u32 = 1 << 13;

/// Some automorphisms other than the identity, each as the images of the vertices. `reach` has each vertex together
/// with its neighbours.
pub fn automorphisms<B: Bits>(reach: &[B]) -> Vec<Vec<u8>> {
    let vertices = 0..reach.len() as u32;
    let degree = |vertex: u32| reach[vertex as usize].count();
    let colours: Vec<(u32, u32)> =
        vertices.clone().map(|vertex| (degree(vertex), reach[vertex as usize].members().map(degree).sum())).collect();
    let alike = |colour| B::of(vertices.clone().filter(|&other| colours[other as usize] == colour));
    let mut partial = Partial { images: colours.iter().copied().map(alike).collect(), open: B::of(vertices.clone()) };
    let (mut matcher, mut found) = (Matcher { reach, steps: 0 }, Vec::new());
    // For each vertex in turn, one automorphism for each image that it can have while those before it stay in place.
    for vertex in vertices {
        for image in partial.images[vertex as usize].members().filter(|&image| image != vertex) {
            if found.len() < MOST_AUTOMORPHISMS {
                found.extend(matcher.completed(&partial, vertex, image));
            }
        }
        partial = partial.mapping(reach, vertex, vertex);
    }
    with_products(found)
}

/// A map of some vertices that keeps their edges and their lack of edges.
struct Partial<B> {
    /// What each vertex can still be mapped to.
    images: Vec<B>,
    open: B,
}

impl<B: Bits> Partial<B> {
    fn mapping(&self, reach: &[B], vertex: u32, image: u32) -> Self {
        let (mut images, open) = (self.images.clone(), self.open ^ B::only(vertex));
        let near = reach[image as usize];
        images[vertex as usize] = B::only(image);
        for other in open.members() {
            let allowed = if reach[vertex as usize].has(other) { near ^ B::only(image) } else { !near };
            images[other as usize] = images[other as usize] & allowed;
        }
        Partial { images, open }
    }
}

struct Matcher<'a, B> {
    reach: &'a [B],
    steps: u32,
}

impl<B: Bits> Matcher<'_, B> {
    /// Backtracks, always with a vertex that has the fewest images left.
    fn completed(&mut self, partial: &Partial<B>, vertex: u32, image: u32) -> Option<Vec<u8>> {
        if self.steps == MOST_STEPS {
            return None;
        }
        self.steps += 1;
        let partial = partial.mapping(self.reach, vertex, image);
        match partial.open.members().min_by_key(|&next| partial.images[next as usize].count()) {
            Some(next) => {
                partial.images[next as usize].members().find_map(|image| self.completed(&partial, next, image))
            }
            None => Some(partial.images.iter().map(|image| image.lowest() as u8).collect()),
        }
    }
}

/// The group that these generate, as far as there is room.
fn with_products(mut all: Vec<Vec<u8>>) -> Vec<Vec<u8>> {
    let mut seen: std::collections::BTreeSet<Vec<u8>> = all.iter().cloned().collect();
    let (generators, mut done) = (all.len(), 0);
    while done < all.len() && all.len() < MOST_AUTOMORPHISMS {
        for generator in 0..generators {
            let product: Vec<u8> = all[done].iter().map(|&image| all[generator][usize::from(image)]).collect();
            // Only the identity is sorted.
            if !product.is_sorted() && seen.insert(product.clone()) {
                all.push(product);
            }
        }
        done += 1;
    }
    all.truncate(MOST_AUTOMORPHISMS);
    all
}
