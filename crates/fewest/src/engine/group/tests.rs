//! Small random groups, against the list of all their members.

use std::collections::HashSet;

use super::{Orbit, Orbitals, Permutation, Point, StabiliserChain, Transporter, orbits};
use crate::Random;
use crate::runtime::{Budget, Watch};

const DEGREE: usize = 6;

/// Products of a few swaps, so that many of the groups are proper subgroups.
fn generators(random: &mut Random) -> Vec<Permutation> {
    let count = random.index(4);
    let generator = |_| {
        let mut images = Permutation::identity(DEGREE).to_vec();
        (0..=random.index(3)).for_each(|_| images.swap(random.index(DEGREE), random.index(DEGREE)));
        Permutation::new(images)
    };
    (0..count).map(generator).collect()
}

fn members(generators: &[Permutation]) -> HashSet<Permutation> {
    let (mut members, mut waiting) = (HashSet::new(), vec![Permutation::identity(DEGREE)]);
    while let Some(member) = waiting.pop() {
        if members.insert(member.clone()) {
            waiting.extend(generators.iter().map(|generator| member.then(generator)));
        }
    }
    members
}

fn symmetric_group() -> HashSet<Permutation> {
    members(&[vec![1, 0, 2, 3, 4, 5], vec![1, 2, 3, 4, 5, 0]].map(Permutation::new))
}

#[test]
fn products_inverses_and_conjugates_obey_their_definitions() {
    let (all, other) = (symmetric_group(), Permutation::new(vec![1, 2, 0, 4, 3, 5]));
    assert_eq!(all.len(), 720);
    for one in &all {
        let product = one.then(&other);
        assert!((0..DEGREE).all(|point| product.image(point) == other.image(one.image(point))));
        assert_eq!(one.then(&one.inverse()), Permutation::identity(DEGREE));
        assert_eq!(one.conjugate_by(&other), other.inverse().then(&product));
        assert_eq!(one.commutes_with(&other), product == other.then(one));
    }
    assert!(!Permutation::is_one_to_one(&[0, 0]) && !Permutation::is_one_to_one(&[0, 2]));
}

#[test]
fn the_orbits_and_the_chain_agree_with_the_list_of_members() {
    let all = symmetric_group();
    for mut random in (0..100).map(|round| Random::new(20, round)) {
        let generators = generators(&mut random);
        let members = members(&generators);
        let found = orbits(DEGREE, &generators);
        assert_eq!(found.concat().len(), DEGREE);
        for orbit in found {
            let images = members.iter().map(|member| member.image(orbit[0]));
            assert_eq!(HashSet::<usize>::from_iter(images), HashSet::from_iter(orbit));
        }
        let mut budget = Budget::of_any_work(Watch::unlimited());
        let chain = StabiliserChain::new(DEGREE, generators, &mut budget).ok().unwrap();
        for length in 1..=DEGREE {
            let known: HashSet<&[Point]> = members.iter().map(|one| &one[..length]).collect();
            for images in all.iter().map(|one| &one[..length]) {
                assert_eq!(chain.has_member_with(&mut images.to_vec()), known.contains(images));
            }
        }
    }
}

#[test]
fn a_move_table_has_the_images_of_each_tuple_in_the_orbit() {
    for mut random in (0..100).map(|round| Random::new(21, round)) {
        let generators = generators(&mut random);
        let expected: HashSet<_> =
            members(&generators).iter().map(|one| [one[0], one[1]]).collect();
        let moved = |by: &Permutation, pair: &[Point]| [0, 1].map(|at| by[usize::from(pair[at])]);
        let closed = |most| {
            let (mut orbit, watch) = (Orbit::<u16>::new(2, most), Watch::unlimited());
            orbit.insert(&[0, 1])?;
            let apply = |by: &_, pair: &_, image: &mut [_]| image.copy_from_slice(&moved(by, pair));
            Some((orbit.close(&generators, apply, &mut Budget::of_any_work(watch))?, orbit))
        };
        assert!(closed(expected.len() - 1).is_none());
        let (table, orbit) = closed(expected.len()).unwrap();
        for pair in expected {
            let row = usize::from(orbit.find(&pair).unwrap()) * generators.len();
            for (generator, &image) in generators.iter().zip(&table[row..]) {
                assert_eq!(orbit.tuple(image.into()), moved(generator, &pair));
            }
        }
    }
}

#[test]
fn a_transporter_is_found_exactly_where_some_member_is_one() {
    let (all, mut answers) = (symmetric_group(), HashSet::new());
    for mut random in (0..100).map(|round| Random::new(22, round)) {
        let (generators, colours) = (generators(&mut random), 2 + random.below(5));
        let home = Vec::from_iter((0..DEGREE).map(|_| random.below(colours) as u16));
        let orbit =
            HashSet::<_>::from_iter(members(&generators).iter().map(|one| one.permuted(&home)));
        let budget = &mut Budget::of_any_work(Watch::unlimited());
        let transporter = Transporter::new(&generators, &home, budget).ok().unwrap();
        let members = members(&generators);
        for start in HashSet::<_>::from_iter(all.iter().map(|one| one.permuted(&home))) {
            let found = transporter.find(&start, |at, it| it == home[at], budget).ok().unwrap();
            assert_eq!(found.is_some(), orbit.contains(&start));
            answers.insert(found.is_some());
            assert!(found.is_none_or(|it| members.contains(&it) && it.permuted(&start) == home));
        }
    }
    assert_eq!(answers.len(), 2);
}

#[test]
fn orders_and_orbitals_agree_with_the_list_of_members() {
    for mut random in (0..100).map(|round| Random::new(23, round)) {
        let generators = generators(&mut random);
        let (members, budget) =
            (members(&generators), &mut Budget::of_any_work(Watch::unlimited()));
        let chain = StabiliserChain::probable(DEGREE, &generators, budget).ok().unwrap();
        let order = chain.log_orbit_size(&Permutation::identity(DEGREE)).exp();
        assert_eq!(order.round() as usize, members.len());

        let orbitals = Orbitals::new(DEGREE, &generators);
        for (one, other) in (0..DEGREE).flat_map(|one| (0..one).map(move |other| (one, other))) {
            let pairs = HashSet::<_>::from_iter(members.iter().map(|it| (it[one], it[other])));
            let mut symbols = [0; DEGREE];
            (symbols[one], symbols[other]) = (1, 2);
            assert_eq!(orbitals.log_orbit_size(&symbols).exp().round() as usize, pairs.len());
            let is_determined =
                members.iter().all(|it| it.image(one) != one || it.image(other) == other);
            assert_eq!(orbitals.determines(one, other), is_determined);
        }
    }
}
