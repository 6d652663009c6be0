//! `design`, against plain searches and plain comparisons of the levels' texts.

use std::collections::BTreeSet;
use std::time::Duration;

use fewest::rules::{Design, Pack, RuleSolver, Rules, design};
use fewest::{Cancel, Distances, Event, Limit, Limits, Notation, Puzzle, Solver, gallery};

use crate::oracle::{distances, least_cost, proved};

const ICE: &str = r##"rules 2
    level map: grid of square { ice = ".", rock = "#", skater = "@", exit = "E" } = "@..#./...../#..../..#.E/.#..."
    let rows = height(map)
    let columns = width(map)
    values way = {l, u, r, d}
    let dy[way] = [0, -1, 0, 1]
    let dx[way] = [-1, 0, 1, 0]
    let open(i, j) = i in 1..rows and j in 1..columns and map[i, j] != rock
    state y: 1..rows = min(i in 1..rows, j in 1..columns if map[i, j] == skater: i)
    state x: 1..columns = min(i in 1..rows, j in 1..columns if map[i, j] == skater: j)
    move slide(w: way) written "{w}" when open(y + dy[w], x + dx[w]) {
        repeat max(rows, columns) while open(y + dy[w], x + dx[w]) { y += dy[w]; x += dx[w] }
    }
    goal map[y, x] == exit
"##;
const ROOM: &str = "######/#@$.-#/#----#/#----#/######";

fn game(name: &str, level: &str) -> Rules {
    Rules::parse(gallery::find(name).unwrap().text(), &[]).unwrap().with_level(level).unwrap()
}

fn ice(declaration: &str) -> Rules {
    Rules::parse(&format!("{ICE}\n{declaration}"), &[]).unwrap()
}

fn wanted(number: usize, least: u64, most: u64) -> Design {
    Design::new(number, 1).with_distances(Distances::Between(least, most))
}

fn whole(rules: &Rules, wanted: Design) -> Pack {
    let pack = design(rules, wanted, &Limits::new()).unwrap();
    assert_eq!((pack.stopped(), pack.levels().len()), (None, wanted.number));
    pack
}

fn texts(pack: &Pack) -> Vec<&str> {
    pack.levels().iter().map(|level| level.text()).collect()
}

fn pars(pack: &Pack) -> Vec<u64> {
    pack.levels().iter().map(|level| level.par()).collect()
}

fn true_par(rules: &Rules, level: &str) -> Option<u64> {
    let rules = rules.with_level(level).ok()?;
    least_cost(&rules, &rules.start().unwrap())
}

#[test]
fn every_game_of_the_gallery_gets_levels_with_true_pars() {
    let by_pushes =
        Rules::parse(gallery::find("sokoban").unwrap().text(), &[("measure", "pushes")]);
    let games = [
        game("sokoban", ROOM),
        by_pushes.unwrap().with_level("######/#@$.-#/#-$.-#/#----#/######").unwrap(),
        game("rush-hour", "ooBooC/ooBooC/AABooD/ooEEoD/oFoooo/oFoGGG"),
        game("klotski", "BAC/BAD/..."),
        game("lights-out", "111/111/111"),
        game("pancakes", "1 2 3 4 5"),
        game("pocket-cube", "R"),
        game("cube", "R"),
    ];
    // These have few levels of par 2, or none.
    let english = game("peg-solitaire", "--ooo/--ooo/ooooooo/ooo*ooo/ooooooo/--ooo/--ooo");
    let longer = [(game("water-sort", "aba/bab/-"), 3), (english, 5)];
    for (rules, least) in games.map(|rules| (rules, 2)).into_iter().chain(longer) {
        let pack = whole(&rules, wanted(2, least, least + 1));
        assert_eq!(pars(&pack), [least, least + 1], "{:?}", texts(&pack));
        for level in pack.levels() {
            assert_eq!(true_par(&rules, level.text()), Some(level.par()), "{}", level.text());
        }
    }
}

#[test]
fn a_range_is_cut_into_equal_parts() {
    assert_eq!(pars(&whole(&ice(""), wanted(6, 3, 5))), [3, 3, 4, 4, 5, 5]);
    let parts = pars(&whole(&ice(""), wanted(3, 2, 7))).into_iter().map(|par| par / 2);
    assert_eq!(Vec::from_iter(parts), [1, 2, 3]);
    assert!(pars(&whole(&ice(""), Design::new(4, 1))).windows(2).all(|pair| pair[0] < pair[1]));
}

#[test]
fn the_levels_depend_on_the_seed_and_on_nothing_else() {
    let games =
        [ice(""), game("sokoban", ROOM), game("lights-out", "110/010/001"), game("cube", "R")];
    let limits =
        Limits::new().with_threads(5).with_time(Duration::from_secs(3600)).with_memory(1 << 30);
    for (rules, is_unique) in games.into_iter().zip([false, true, false, true]) {
        let mut request = wanted(6, 3, 5);
        request.unique = is_unique;
        let alone = whole(&rules, request);
        request.measure = false;
        assert_eq!(texts(&design(&rules, request, &limits).unwrap()), texts(&alone));
        request.seed = 2;
        assert_ne!(texts(&whole(&rules, request)), texts(&alone));
    }
}

#[test]
fn no_car_is_idle() {
    let rules = game("rush-hour", "ooBooC/ooBooC/AABooD/ooEEoD/oFoooo/oFoGGG");
    for level in whole(&rules, wanted(5, 3, 7)).levels() {
        let text = level.text();
        assert!(text[14..20].contains("AA"), "{text}");
        for piece in BTreeSet::from_iter(text.chars().filter(|mark| !"Ao/".contains(*mark))) {
            assert!(
                true_par(&rules, &text.replace(piece, "o")).unwrap() < level.par(),
                "{piece} in {text}"
            );
        }
    }
}

#[test]
fn no_wall_inside_is_idle() {
    let (rules, mut walls) = (game("sokoban", ROOM), 0);
    for level in whole(&rules, wanted(4, 7, 10)).levels() {
        let is_inside =
            |index: &usize| (1..4).contains(&(index / 7)) && (1..5).contains(&(index % 7));
        for index in level.text().match_indices('#').map(|it| it.0).filter(is_inside) {
            let mut without = level.text().to_owned();
            without.replace_range(index..=index, "-");
            assert!(true_par(&rules, &without).unwrap() < level.par(), "{without}");
            walls += 1;
        }
    }
    assert!(walls > 0);
}

/// The cells of a square level, in each of its eight orientations.
fn images(level: &str) -> Vec<Vec<char>> {
    let rows = Vec::from_iter(level.split('/').map(|row| Vec::from_iter(row.chars())));
    let last = rows.len() - 1;
    let image = |which: usize| {
        let cell = |index: usize| {
            let [y, x] = [index / rows.len(), index % rows.len()];
            let [y, x] = if which & 1 == 0 { [y, x] } else { [x, y] };
            let [y, x] =
                [(y, 2), (x, 4)].map(|(it, bit)| if which & bit == 0 { it } else { last - it });
            rows[y].get(x).copied().unwrap_or('.')
        };
        (0..rows.len().pow(2)).map(cell).collect()
    };
    (0..8).map(image).collect()
}

#[test]
fn no_level_is_a_mirror_image_or_a_near_copy() {
    let pack = whole(&ice(""), wanted(40, 2, 5));
    let levels = texts(&pack);
    for (index, one) in levels.iter().enumerate() {
        assert_eq!((one.matches('@').count(), one.matches('E').count()), (1, 1), "{one}");
        for other in &levels[..index] {
            for image in images(one) {
                let pairs = Vec::from_iter(
                    image.into_iter().zip(images(other).remove(0)).filter(|&it| it != ('.', '.')),
                );
                assert!(
                    3 * pairs.iter().filter(|it| it.0 != it.1).count() >= pairs.len(),
                    "{one} {other}"
                );
            }
        }
    }
}

#[test]
fn no_level_lies_on_the_solution_of_another() {
    let rules = game("sokoban", "######/#$-@.#/#----#/#----#/######");
    let pack = whole(&rules, wanted(6, 2, 7));
    for level in pack.levels() {
        let own = rules.with_level(level.text()).unwrap();
        let mut state = own.start().unwrap();
        for step in level.solution().moves() {
            own.play(&mut state, &step).unwrap();
            assert!(
                !texts(&pack).contains(&own.to_level(&state).unwrap().as_str()),
                "{}",
                level.text()
            );
        }
    }
}

#[test]
fn tubes_start_full_and_no_level_only_renames_or_reorders_another() {
    // The gallery's own declaration plays no part in this.
    let text = gallery::find("water-sort").unwrap().text();
    let rules = Rules::parse(&text[..text.find("design {").unwrap()], &[])
        .unwrap()
        .with_level("aa/bb/cc/-")
        .unwrap();
    // But for names and order, there are these: ab/ba/cc, ab/ab/cc, ab/bc/ca and ab/ac/bc.
    let pack = design(&rules, wanted(12, 1, 6), &Limits::new()).unwrap();
    assert!((2..=4).contains(&pack.levels().len()), "{:?}", texts(&pack));
    assert!(texts(&pack).iter().all(|level| level.split('/').map(str::len).eq([2, 2, 2, 1])));
}

#[test]
fn each_sort_of_piece_plays_a_part_where_it_can() {
    assert!(texts(&whole(&ice(""), wanted(8, 2, 3))).iter().all(|level| level.contains('#')));
    let rules = game("rush-hour", "ooBooo/ooBooo/AABooo/oooooo/oooxoo/oooooo");
    assert!(!texts(&whole(&rules, wanted(1, 1, 1)))[0].contains('B'));
}

#[test]
fn a_piece_that_can_never_matter_is_left_out_alone() {
    let text =
        ICE.replace(r#"exit = "E""#, r#"exit = "E", flower = "f""#).replace("/...../", "/..f../");
    let pack = whole(&Rules::parse(&text, &[]).unwrap(), wanted(12, 2, 4));
    assert!(texts(&pack).iter().all(|level| !level.contains('f')));
    assert!(texts(&pack).iter().all(|level| level.contains('#')), "{:?}", texts(&pack));
}

#[test]
fn a_wall_of_any_outline_stays() {
    let rules = game("sokoban", "--####/###--#/#@$.-#/#----#/######");
    for level in texts(&whole(&rules, wanted(4, 2, 5))) {
        let fits = |(own, wanted): (char, char)| wanted == '?' || own == wanted;
        assert!(
            level.chars().zip("--####/###??#/#????#/#????#/######".chars()).all(fits),
            "{level}"
        );
    }
}

#[test]
fn measures_agree_with_plain_searches() {
    let rules = game("sokoban", ROOM);
    for is_unique in [false, true] {
        let mut request = wanted(6, 4, 6);
        request.unique = is_unique;
        for level in whole(&rules, request).levels() {
            let own = rules.with_level(level.text()).unwrap();
            let (start, found) = (own.start().unwrap(), level.difficulty());
            let states = distances(&own, &start);
            let dead_ends = states.keys().filter(|state| least_cost(&own, state).is_none()).count();
            assert_eq!(
                (found.states, found.dead_ends),
                (Some(states.len() as u64), Some(dead_ends as u64))
            );
            let solver = RuleSolver::new(own.clone());
            assert_eq!(
                found.distinct_solutions,
                proved(solver.distinct_count(&start, &Limits::new()))
            );
            assert!(!is_unique || found.distinct_solutions == Some(1u64.into()));
            let end =
                level.solution().state_after(&own, &start, level.solution().length()).unwrap();
            assert!(own.is_goal(&end), "{}", own.state_text(&end));
        }
    }
}

#[test]
fn a_declaration_says_what_may_be_edited() {
    let levels = |lines: &str| {
        let pack = whole(&ice(&format!("design {{ {lines} }}")), wanted(4, 2, 3));
        Vec::from_iter(texts(&pack).into_iter().map(str::to_owned))
    };
    assert!(levels("fixed map[i, j] if i == 1").iter().all(|it| it.starts_with("@..#")));
    assert!(levels("vary nothing").iter().all(|it| it.matches('#').count() == 4));
    assert!(
        levels("require map[3, 3] == exit; vary rock").iter().all(|it| images(it)[0][12] == 'E')
    );
    assert!(ice("design { require false }").with_level("@E/..").is_ok());
}

#[test]
fn a_bad_declaration_names_its_fix() {
    for (lines, words) in [
        ("design { vary rocks }", "did you mean `rock`"),
        ("design { rigid rock }", "needs a part"),
        ("design { fixed map[i] if true }", "name each index"),
        ("design { fixd map[i, j] if true }", "did you mean `fixed`"),
        ("design { require y == 1 }", "cannot depend on the state"),
        ("design { empty ice empty ice }", "already an `empty`"),
        ("design { } design { }", "join the two"),
        ("design { vary rock", "the text ends"),
    ] {
        let error = Rules::parse(&format!("{ICE}\n{lines}"), &[]).unwrap_err().to_string();
        assert!(error.contains(words), "{lines}: {error}");
    }
    let error = Rules::parse("rules 2 design { }", &[]).unwrap_err().to_string();
    assert!(error.contains("`level` declares above"), "{error}");
    assert!(Rules::parse("rules 2 state design: 0..1 = 0 goal design == 1", &[]).is_ok());
}

#[test]
fn a_stop_keeps_the_finished_levels_and_names_what_is_missing() {
    let cancel = Cancel::new();
    let switch = cancel.clone();
    let limits = Limits::new().with_cancel(cancel).with_observer(move |event| {
        if matches!(event, Event::Working { fraction, .. } if fraction > 0.0) {
            switch.cancel();
        }
    });
    let pack = design(&ice(""), wanted(2, 1, 200), &limits).unwrap();
    let stopped = pack.stopped().unwrap();
    assert_eq!((stopped.reason(), pack.levels().len()), (Limit::Interrupt, 1));
    assert!(
        stopped
            .detail()
            .unwrap()
            .starts_with("made 1 of 2 levels; levels are missing at par 101..200; the best")
    );

    let pack = design(&game("pancakes", "2 1 4 3"), wanted(1, 9, 9), &Limits::new()).unwrap();
    assert_eq!(pack.stopped().unwrap().reason(), Limit::Effort);
    assert!(pack.stopped().unwrap().detail().unwrap().ends_with("the best par found is 4"));
}
