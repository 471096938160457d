use sprague_games::catalog::{LoadOptions, load_game};
use sprague_solver::{Method, Options};

use super::axis::{Axis, label};
use super::palette::{ACCENT, Class, PAPER};
use super::scene::{Area, Mark, Raster, Symbol};
use super::*;

fn game(spec: &str) -> Game {
    load_game(spec, &LoadOptions::default(), &Budget::unlimited()).unwrap()
}

/// Brute force seeks no law, which saves the wait where there is none.
fn drawn(spec: &str, to: u64, measure: Measure, method: Method) -> Scene {
    let budget = &Budget::unlimited();
    let mut solver = Solver::new(game(spec), Options { method, strict: false, guess: true }, budget);
    scene(&mut solver, (&Int::ZERO, &to.into()), measure, budget).unwrap()
}

fn words(scene: &Scene) -> Vec<&str> {
    scene.marks.iter().filter_map(|mark| if let Mark::Text(text) = mark { Some(&*text.words) } else { None }).collect()
}

fn first_image(scene: &Scene) -> (&Area, &Raster) {
    let mut images = scene
        .marks
        .iter()
        .filter_map(|mark| if let Mark::Image(area, image) = mark { Some((area, image)) } else { None });
    images.next().unwrap()
}

/// The rows and columns of the pixels that have the colour.
fn painted(raster: &Raster, colour: [u8; 3]) -> Vec<(usize, usize)> {
    let found = (0..raster.pixels.len()).filter(|&at| raster.pixels[at][..3] == colour);
    found.map(|at| (at / raster.width, at % raster.width)).collect()
}

#[test]
fn the_rare_values_of_kayles_are_those_with_an_even_number_of_ones() {
    let scene = drawn("kayles", 200, Measure::Grundy, Method::Auto);
    let points = |wanted: Symbol| {
        let mut marks = scene.marks.iter().rev();
        marks.find_map(|mark| match mark {
            Mark::Points { symbol, centres, .. } if *symbol == wanted => Some(centres.clone()),
            _ => None,
        })
    };
    let (common, rare) = (points(Symbol::Disc).unwrap(), points(Symbol::Diamond).unwrap());
    let pitch = common[0].0 - rare[0].0;
    let heaps: Vec<f64> = rare.iter().map(|(x, _)| ((x - rare[0].0) / pitch).round()).collect();
    assert_eq!(heaps, [0, 3, 6, 11, 18, 22, 28, 34, 39, 70].map(f64::from));
    assert_eq!(common.len(), 191);
    for expected in ["For n from 0 to 200 (computed)", "Period 12 from heap 71 (proved)", "heap size n", "preperiod"] {
        assert!(words(&scene).contains(&expected), "{expected}");
    }
}

#[test]
fn a_png_shows_wythoffs_pairs_where_the_map_has_them() {
    let scene = drawn("wythoff", 7, Measure::Outcome, Method::Auto);
    let (area, raster) = first_image(&scene);
    let pairs = [(0, 0), (1, 2), (2, 1), (3, 5), (4, 7), (5, 3), (7, 4)];
    assert_eq!(painted(raster, ACCENT), pairs);

    let mut reader = ::png::Decoder::new(std::io::Cursor::new(png::encode(&scene))).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let width = reader.next_frame(&mut bytes).unwrap().width as usize;
    let pixel = |x: f64, y: f64| &bytes[((2.0 * y) as usize * width + (2.0 * x) as usize) * 4..][..3];
    let middle = |slot: usize| (slot as f64 + 0.5) * area.width / 8.0;
    for (a, b) in (0..8).flat_map(|a| (0..8).map(move |b| (a, b))) {
        assert_eq!(pixel(area.left + middle(b), area.top + middle(a)) == ACCENT, pairs.contains(&(a, b)));
    }
    let below_the_map = (10..20).flat_map(|y| (0..width / 2).map(move |x| (x as f64, area.bottom() + f64::from(y))));
    assert!(below_the_map.filter(|&(x, y)| pixel(x, y) != PAPER).count() > 50, "the labels are missing");
}

#[test]
fn rows_of_heaps_are_whole_periods() {
    let scene = drawn("sub:2,5,7", 499, Measure::Outcome, Method::Auto);
    let (_, raster) = first_image(&scene);
    assert_eq!(raster.width % 22, 0);
    assert!(painted(raster, ACCENT).iter().all(|(_, column)| [0, 1, 4, 10, 13, 14].contains(&(column % 22))));
}

#[test]
fn positions_without_a_value_are_shown_as_such() {
    let rules = "n -> n - 1 if n < 4; n -> illegal if n == 4; n -> n if n > 4";
    let outcomes = drawn(rules, 6, Measure::Outcome, Method::Brute);
    let (_, raster) = first_image(&outcomes);
    assert_eq!(painted(raster, Class::Illegal.colour()), [(0, 4)]);
    assert_eq!(painted(raster, Class::Draw.colour()), [(0, 5), (0, 6)]);
    let values = drawn(rules, 6, Measure::Grundy, Method::Brute);
    assert!(words(&values).contains(&"drawn") && words(&values).contains(&"illegal"));
}

#[test]
fn many_heaps_make_a_small_file() {
    let bytes = svg::encode(&drawn("kayles", 300_000, Measure::Grundy, Method::Auto));
    assert!(bytes.len() < 20_000, "{}", bytes.len());
}

#[test]
fn rules_in_a_title_stay_text() {
    let scene = drawn("n -> n - 1 if n < 3 && n > 0 # </title>\u{7}", 0, Measure::Grundy, Method::Brute);
    let svg = String::from_utf8(svg::encode(&scene)).unwrap();
    assert!(svg.contains("n &lt; 3 &amp;&amp; n &gt; 0") && !svg.contains('\u{7}'));
    assert_eq!(svg.matches("</title>").count(), 1);
}

#[test]
fn ticks_are_round_at_any_size() {
    let labels = |axis: &Axis| axis.ticks(5).into_iter().map(|(_, label)| label).collect::<Vec<_>>();
    assert_eq!(labels(&Axis::new("n", 7.into(), 40.into())), ["10", "20", "30", "40"]);
    let far = Axis::new("n", Int::from(10).pow(18), 41.into());
    assert_eq!((far.name().as_str(), labels(&far).len()), ("n − 1e18", 5));
    let wide = Axis::new("n", Int::ZERO, Int::from(10).pow(400));
    assert_eq!(labels(&wide), ["0", "2e399", "4e399", "6e399", "8e399"]);
    assert!((wide.ticks(5)[2].0 - 0.4).abs() < 1e-6);
    assert_eq!(label(&1_234_567.into()), "1,234,567");
}
