//! Pipes, signals, and several processes on one cache.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::shell::Shell;

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let run = Shell::new().run("(fewest solve hanoi 64; echo $? > code) | head -n 3; cat code");
    assert!(run.out.ends_with("A->B\nA->C\n0\n") && run.err.is_empty(), "{run:?}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_failed_write_exits_4() {
    assert_eq!(Shell::new().run("fewest solve hanoi 3 > /dev/full").code, 4);
}

#[test]
fn each_line_of_a_pipe_is_answered_before_the_next_is_sent() {
    for threads in [1, 3] {
        let shell = Shell::new();
        let mut command =
            shell.command(&format!("fewest solve tiles --input - --json --threads {threads}"));
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (mut input, mut answers) =
            (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
        for (line, status) in [
            ("1 2 3 4 0 6 7 5 8", "solved"),
            ("1 2/0 3", "solved"),
            ("1 1 3 4 0 6 7 5 8", "error"),
            ("123406755", "error"),
            ("1 2 3 4 o 6 7 5", "error"),
            ("213456780", "unsolvable"),
        ] {
            writeln!(input, "{line}").unwrap();
            assert!(
                answers.next().unwrap().unwrap().starts_with(&format!(r#"{{"status":"{status}""#))
            );
        }
        drop(input);
        assert_eq!(child.wait().unwrap().code(), Some(2));
    }
}

#[test]
fn a_closed_pipe_keeps_the_verdict() {
    let shell = Shell::new();
    shell.write("boards", "213456780\n");
    for line in ["check tiles 123406758 --moves uuu", "solve tiles --input boards"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let status = shell.command(&format!("exec fewest {line}")).stdout(writer).status().unwrap();
        assert_eq!(status.code(), Some(1), "{line}");
    }
}

/// Sends signals to a proof that would never end, once it has saved a bound.
fn interrupted(before: &str, signals: &[&str]) -> (Option<i32>, serde_json::Value) {
    let shell = Shell::new();
    let board = shell.run("fewest generate tiles --size 7x7 --seed 1").out;
    let line = format!("{before} exec fewest solve tiles '{board}' --json --checkpoint proof");
    let mut command = shell.command(&line);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    while !std::fs::read_to_string(shell.path("proof")).is_ok_and(|text| text.contains("bound")) {
        assert!(child.try_wait().unwrap().is_none(), "it ended before it saved");
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    for signal in signals {
        shell.run(&format!("kill -{signal} {}", child.id()));
    }
    let output = child.wait_with_output().unwrap();
    (output.status.code(), serde_json::from_slice(&output.stdout).unwrap())
}

#[test]
fn a_signal_prints_the_lower_bound_and_exits_with_its_number() {
    use libc::{SIGALRM, SIGHUP, SIGINT, SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU};
    for signal in [SIGINT, SIGTERM, SIGHUP, SIGXCPU, SIGALRM, SIGUSR1, SIGUSR2] {
        let (code, object) = interrupted("", &[&signal.to_string()]);
        assert_eq!(code, Some(128 + signal));
        assert!(object["reason"] == "interrupt" && object["lower_bound"].as_u64() > Some(100));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_keeps_the_best_solution() {
    let shell = Shell::new();
    let board = shell.run("fewest generate tiles --size 7x7 --seed 1").out;
    let line = format!("exec fewest solve tiles '{board}' --quick --time-limit 1h --json > best");
    let mut child = shell.command(&line).spawn().unwrap();
    // The first solution takes milliseconds. Waiting on the work done does not depend on the load.
    let stat = format!("/proc/{}/stat", child.id());
    let ticks = || {
        let figures = std::fs::read_to_string(&stat).unwrap();
        figures.split(' ').nth(13).unwrap().parse::<u64>().unwrap()
    };
    while ticks() < 30 {
        assert!(child.try_wait().unwrap().is_none(), "it ended by itself");
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    shell.run(&format!("kill -INT {}", child.id()));
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!(shell.run("cat best").objects()[0]["status"], "unproved");
    assert_eq!(shell.run("fewest check tiles --input best --any-length").code, 0);
}

#[test]
fn a_hopeless_proof_points_to_a_quick_solution() {
    let shell = Shell::new();
    let board = shell.run("fewest generate tiles --size 7x7 --seed 1").out;
    let mut command = shell.command(&format!("exec fewest solve tiles '{board}'"));
    let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
    let note = BufReader::new(child.stderr.take().unwrap()).lines().next().unwrap().unwrap();
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(note.contains("--quick"));
}

#[test]
fn an_ignored_signal_stays_ignored() {
    assert_eq!(interrupted("trap '' HUP;", &["HUP", "TERM"]).0, Some(143));
}

#[test]
fn a_signal_ends_a_run_that_waits_on_a_pipe() {
    let shell = Shell::new();
    let mut command = shell.command("exec fewest solve tiles --input - --length-only");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    writeln!(input, "1 2/0 3").unwrap();
    assert_eq!(BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap(), "1");
    shell.run(&format!("kill -TERM {}", child.id()));
    assert_eq!(child.wait().unwrap().code(), Some(143));
}

#[test]
fn the_environment_limits_the_cache() {
    let shell = Shell::new();
    let stored = || -> u64 {
        let tables = shell.run("fewest tables list --json").objects();
        tables.iter().map(|table| table["bytes"].as_u64().unwrap()).sum()
    };
    shell.run("fewest tables build 3x3");
    let limit = stored();
    let build = |limit: &str, size| {
        shell.run(&format!("FEWEST_CACHE_LIMIT={limit} fewest tables build {size}"))
    };
    assert_eq!(build(&limit.to_string(), "3x2").code, 0);
    assert!((1..=limit).contains(&stored()));
    for (limit, code) in [("lots", 2), ("0", 4)] {
        let run = build(limit, "3x2");
        assert!(run.code == code && run.err.contains("FEWEST_CACHE_LIMIT"), "{run:?}");
    }
    assert_eq!(stored(), 0);
}

#[test]
fn a_table_that_cannot_be_written_whole_leaves_no_file() {
    let shell = Shell::new();
    let run = shell.run("ulimit -f 1; fewest tables build 3x3");
    assert!(run.code == 4 && run.err.contains("working in memory"), "{run:?}");
    assert_eq!(shell.run("find cache -type f ! -name '*.fewest-lock'").out, "");
}

#[test]
fn two_processes_that_start_together_both_succeed() {
    let run = Shell::new().run("fewest tables build 4x3 & first=$!; fewest tables build 4x3 && wait $first && fewest tables verify");
    assert!(run.code == 0 && run.out.contains(" 0 damaged"), "{run:?}");
}

#[test]
fn a_killed_build_leaves_nothing_that_misleads() {
    let shell = Shell::new();
    let mut child =
        shell.command("exec fewest tables build 4x4").stderr(Stdio::piped()).spawn().unwrap();
    assert!(
        BufReader::new(child.stderr.take().unwrap())
            .lines()
            .next()
            .unwrap()
            .unwrap()
            .contains("building")
    );
    child.kill().and_then(|()| child.wait()).unwrap();
    assert_eq!(shell.run("fewest tables verify").code, 0);
    assert_eq!(shell.run("fewest solve tiles 0xfe169b4c0a73d852 --length-only").out, "52\n");
    assert_eq!(shell.run("fewest tables clear > /dev/null; ls cache").out, "");
}

#[test]
fn damage_fails_verify_and_no_cache_touches_nothing() {
    let shell = Shell::new();
    assert_eq!(shell.run("fewest solve tiles 0xfe169b4c0a73d852 --no-cache").code, 0);
    assert!(!shell.path("cache").exists());
    shell.run("fewest tables build 3x3; for file in cache/*table; do echo >> $file; done");
    assert_eq!(shell.run("fewest tables verify").code, 1);
    assert!(shell.run("fewest tables build 3x3").err.contains("rebuilding"));
    assert_eq!(shell.run("fewest tables verify").code, 0);
    assert_eq!(
        shell.run("touch file; FEWEST_CACHE_DIR=file/cache fewest tables build 3x3").code,
        4
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_limit_on_the_address_space_is_a_memory_limit() {
    for options in ["", "--memory-limit 1G --threads 4"] {
        let search = "fewest solve jugs 99991 100003 100019 100043 --target 50000 --json";
        let run = Shell::new().run(&format!("ulimit -v 90000; {search} {options}"));
        assert!(run.code == 3 && run.objects()[0]["reason"] == "memory", "{run:?}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_long_answer_is_judged_or_stopped_but_never_aborts() {
    let shell = Shell::new();
    let check = |moves: usize, options: &str| {
        let moves = r#""u","d","#.repeat(moves / 2);
        shell.write("answer", &format!(r#"{{"start":"123406758","moves":[{moves}"d","r"]}}"#));
        let line = "fewest check tiles --input answer --any-length --threads 1";
        shell.run(&format!("ulimit -d 30000; {line} {options}"))
    };
    // As a tree of JSON values, these would take over 40 MB.
    assert_eq!(check(700_000, "").code, 0);
    let run = check(10_000_000, "--json");
    assert!(run.code == 3 && run.err.starts_with("stopped: the system refused"), "{run:?}");
    assert_eq!(run.objects()[0]["reason"], "memory");
}

#[cfg(target_os = "linux")]
#[test]
fn a_batch_of_very_short_lines_stays_under_the_memory_limit() {
    const LINES: usize = 100_000;
    let shell = Shell::new();
    let line = "exec fewest solve jugs 1 --target 1 --input - --length-only --memory-limit 10M";
    let mut child =
        shell.command(line).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    let answers = BufReader::new(child.stdout.take().unwrap()).lines();
    std::thread::scope(|scope| {
        scope.spawn(|| input.write_all("0\n".repeat(LINES).as_bytes()).unwrap());
        assert_eq!(answers.take(LINES).count(), LINES);
    });
    // The open pipe keeps the process there to be measured.
    let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
    let kilobytes = |name| {
        let value = status.lines().find_map(|line| line.strip_prefix(name)).unwrap();
        value.trim_end_matches("kB").trim().parse::<u64>().unwrap()
    };
    drop(input);
    assert!(child.wait().unwrap().success());
    // The program's own pages depend on how it was built. For users they take under 6 MB.
    assert!((kilobytes("VmHWM:") - kilobytes("RssFile:")) * 1024 < 4_000_000, "{status}");
}

#[test]
fn each_record_of_a_pipe_is_answered_before_the_next_is_sent() {
    let json = [r#"{"start": "1//"}"#, r#"{"start": "1//""#, "oops", r#"{"discs": 2}"#];
    let table = ["id,start,goal\na,1//,/1/", "b,,", "c,1//", "d,\"2 1\n//\","];
    let labels = ["start: 1// goal: /1/", "start: 1//\ngoal: 1 1//\n", "1 1//", "board: 2 1//"];
    for records in [json, table, labels] {
        let shell = Shell::new();
        let mut command = shell.command("fewest solve hanoi --input - --length-only 2> /dev/null");
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut input = child.stdin.take().unwrap();
        let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
        for (record, answer) in records.into_iter().zip(["1", "error", "error", "3"]) {
            writeln!(input, "{record}").unwrap();
            assert_eq!(answers.next().unwrap().unwrap(), answer, "{record}");
        }
        drop(input);
        assert_eq!(child.wait().unwrap().code(), Some(2));
    }
}
