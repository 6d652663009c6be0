//! No output replaces a link, an input or a checkpoint, and no run reads its own output.
//! Links in the scratch folder stand in for `/dev/stdout`, which a failing test could replace.

use std::fs;

use crate::shell::Shell;

const PUZZLE: &str = "rules 1\nstate x: 0..1 = 0\nmove up { x += 1 }\ngoal x == 1\n";
const SPELLINGS: [&str; 6] = ["file", "./file", "folder/../file", "here/file", "soft", "hard"];

fn with_links() -> Shell {
    let shell = Shell::new();
    shell.run("mkdir folder; ln -s . here; ln -s file soft");
    shell
}

/// Runs each line with each other name of `file` in place of `@`. It must be refused and do nothing.
fn require_refusals(shell: &Shell, spellings: &[&str], lines: &[&str]) {
    let state = || (fs::read(shell.path("file")).ok(), shell.run("ls -AF").out);
    let before = state();
    for line in lines {
        for spelling in spellings {
            let line = format!("ulimit -f 100; fewest {}", line.replace('@', spelling));
            let run = shell.run(&line);
            assert!(run.code == 2 && run.err.contains("are the same file"), "{line}: {run:?}");
            assert_eq!(state(), before, "{line}");
        }
    }
}

#[test]
fn nothing_is_written_to_a_file_that_is_read() {
    let puzzle = [
        "solve rules file --html @",
        "solve rules - --html @ < file",
        "solve rules file --checkpoint @",
        "solve rules file --json >> @",
        "census rules file --html @",
        "census rules file --dot @",
        "generate rules file >> @",
        "check rules file --moves up >> @",
    ];
    let starts = [
        "solve tiles --input file --json >> @",
        "solve tiles --input - >> @ < file",
        "solve tiles --input file --checkpoint @",
        "check tiles --input file >> @",
        "check tiles 123406758 --moves-file file >> @",
        "judge poj1077 < file >> @",
    ];
    for (text, lines) in [(PUZZLE, &puzzle[..]), ("1 2 3 4 x 6 7 5 8\n", &starts)] {
        let shell = with_links();
        shell.write("file", text);
        shell.run("ln file hard");
        require_refusals(&shell, &SPELLINGS, lines);
    }
}

#[test]
fn outputs_do_not_share_a_file_whether_it_exists_or_not() {
    let shell = with_links();
    let named = ["solve hanoi 1 --checkpoint file --html @", "census hanoi 1 --dot file --html @"];
    require_refusals(&shell, &SPELLINGS[..5], &named);
    shell.run("fewest solve hanoi 1 --checkpoint file; ln file hard");
    require_refusals(&shell, &SPELLINGS, &named);
    let redirected = [
        "solve hanoi 1 --checkpoint file --json >> @",
        "solve hanoi 1 --html file >> @",
        "census hanoi 1 --dot file >> @",
    ];
    require_refusals(&shell, &SPELLINGS, &redirected);
}

#[test]
fn a_checkpoint_outlasts_other_runs_and_the_refusal_itself() {
    let shell = Shell::new();
    shell.run("fewest solve hanoi 1 --checkpoint proof");
    let saved = fs::read(shell.path("proof")).unwrap();
    for line in [
        "solve hanoi 2 --html proof",
        "census hanoi 2 --dot proof",
        "solve hanoi 1 --checkpoint proof >> proof 2>&1",
    ] {
        assert_eq!(shell.run(&format!("fewest {line}")).code, 2, "{line}");
        assert_eq!(fs::read(shell.path("proof")).unwrap(), saved, "{line}");
    }
}

#[test]
fn a_refusal_goes_to_a_stream_that_is_not_the_input() {
    let shell = Shell::new();
    let boards = "1 1 3 4 0 6 7 5 8\n";
    shell.write("boards", boards);
    for (rest, out) in
        [("2>> boards", "error: "), ("--json 2>> boards", "{"), (">> boards 2>&1", "")]
    {
        let run = shell.run(&format!("ulimit -f 100; fewest solve tiles --input boards {rest}"));
        assert!(run.code == 2 && run.out.starts_with(out), "{rest}: {run:?}");
        assert_eq!(fs::read_to_string(shell.path("boards")).unwrap(), boards, "{rest}");
    }
}

#[test]
fn a_dash_names_no_output() {
    for line in ["solve hanoi 1 --html", "census hanoi 1 --html", "census hanoi 1 --dot"] {
        let shell = Shell::new();
        assert_eq!(shell.run(&format!("fewest {line} -")).code, 2);
        assert!(!shell.path("-").exists());
    }
}

#[test]
fn a_link_stays_wherever_it_leads() {
    for option in ["solve hanoi 1 --html", "solve hanoi 1 --checkpoint", "census hanoi 1 --dot"] {
        let shell = Shell::new();
        shell.run("mkdir in; ln -s in/next new; ln -s ../file in/next; ln -s no/file lost; ln -s self self");
        for (link, is_written) in [("new", true), ("lost", false), ("self", false), ("a/", false)] {
            let run = shell.run(&format!("fewest {option} {link}"));
            assert_eq!(run.code == 0, is_written, "{option} {link}: {run:?}");
        }
        assert!(
            ["new", "in/next", "lost", "self"].iter().all(|link| shell.path(link).is_symlink())
        );
        assert!(shell.path("file").is_file() && !shell.path("a").exists());
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_descriptor_is_added_to() {
    let shell = Shell::new();
    shell.run("for n in 1 2 3; do ln -s /proc/self/fd/$n fd$n; done");
    let census = shell.run("fewest census hanoi 1 --dot graph").out;
    let graph = fs::read_to_string(shell.path("graph")).unwrap();
    let write = "fewest census hanoi 1 --dot";
    for (line, expected) in [
        (format!("echo old; {write} fd1"), format!("old\n{graph}{census}")),
        (format!("(echo old; {write} fd1) > log; cat log"), format!("old\n{graph}{census}")),
        (format!("echo old > log; {write} fd1 >> log; cat log"), format!("old\n{graph}{census}")),
        (format!("echo old > log; {write} fd2 2>> log; cat log"), format!("{census}old\n{graph}")),
        (format!("echo old > log; {write} fd3 3>> log; cat log"), format!("{census}old\n{graph}")),
        (
            format!("exec 3> log 4< log; rm log; {write} fd1 >&3; cat <&4"),
            format!("{graph}{census}"),
        ),
    ] {
        assert_eq!(shell.run(&line).out, expected, "{line}");
    }
    assert_eq!(shell.run("ls -F").out, "examples@\nfd1@\nfd2@\nfd3@\ngraph\n");
}

#[cfg(target_os = "linux")]
#[test]
fn a_checkers_report_keeps_the_log_behind_a_descriptor() {
    let shell = Shell::new();
    shell.write("in", "3 5 3\n");
    shell.write("out", "1\nFILL(1)\n");
    shell.run("ln -s /proc/self/fd/1 judgemessage.txt");
    for call in ["--testlib in out out judgemessage.txt", "--kattis in out . < out"] {
        let run =
            shell.run(&format!("echo old > log; fewest judge poj3414 {call} >> log; cat log"));
        assert!(run.out.starts_with("old\n") && run.out.contains("1 case"), "{run:?}");
    }
}

#[test]
fn pipes_serve_as_input_and_output_but_not_as_both() {
    let shell = Shell::new();
    let run = shell.run("mkfifo pipe; cat pipe > copy & fewest census hanoi 1 --dot pipe; wait");
    assert!(fs::read_to_string(shell.path("copy")).unwrap().contains("digraph"), "{run:?}");
    let run = shell.run("echo 123406758 > pipe & fewest solve tiles --input pipe --length-only");
    assert_eq!(run.out, "2\n");
    assert_eq!(shell.run("fewest solve tiles --input pipe 1<> pipe").code, 2);
}
