use crate::Shell;

#[test]
fn parts_can_be_stopped_split_again_and_run_twice_at_once() {
    let shell = Shell::with_beacons(14);
    assert_eq!(shell.run("split b.dlx --parts 4 --out plan").ok(), "0-3\n");
    std::fs::remove_file(shell.path("b.dlx")).unwrap();
    shell.run("work plan --part 1").ok();
    shell.run("merge plan").fails(3, "--array=0,2-3");
    shell
        .run("work plan --part 2 --engine links --threads 1 --time-limit 0.01")
        .fails(3, "time limit");
    assert_eq!(shell.run("split plan --part 2 --parts 2").ok(), "4-5\n");
    assert_eq!(shell.run("merge plan --missing").out, "0,3-5\n");
    let start = |part| {
        shell.start(&format!(
            "work plan --part {part} --checkpoint-interval 0.001"
        ))
    };
    for child in [0, 0, 1, 2, 3, 3, 4, 5, 5].map(start) {
        assert!(child.wait_with_output().unwrap().status.success());
    }
    assert_eq!(shell.run("merge plan").ok(), "365596\n");
    shell.run("work plan --part 6").fails(2, "no part 6");
}

#[test]
fn foreign_misplaced_and_damaged_results_are_refused() {
    let shell = Shell::with_beacons(8);
    shell.run("split b.dlx --parts 2 --out plan").ok();
    shell
        .run("split b.dlx --parts 2 --out plan")
        .fails(2, "must be empty");
    shell
        .run("split b.dlx --parts 2 --out other --forbid 1")
        .ok();
    for arguments in [
        "work plan --part 0",
        "work plan --part 1",
        "work other --part 0",
    ] {
        shell.run(arguments).ok();
    }
    assert_eq!(shell.run("merge plan").ok(), "92\n");
    let damaged = shell
        .read("plan/results/0.json")
        .replace(r#""found":""#, r#""found":"1"#);
    for (result, cause) in [
        (shell.read("other/results/0.json"), "another plan"),
        (shell.read("plan/results/1.json"), "of part 1"),
        (damaged, "damaged"),
    ] {
        shell.write("plan/results/0.json", result);
        shell.run("merge plan").fails(2, cause);
    }
}

#[cfg(unix)]
#[test]
fn the_job_script_takes_any_path_as_text() {
    let shell = Shell::with_beacons(8);
    let folder = "it's a $(touch hit) `plan`\n@@";
    let split = shell
        .command("split b.dlx --parts 1 --out")
        .arg(folder)
        .output();
    assert!(split.unwrap().status.success());
    let mut job = std::process::Command::new("sh");
    job.arg(shell.path(folder).join("job.sbatch"))
        .current_dir(shell.path(""))
        .env("SLURM_ARRAY_TASK_ID", "0");
    assert!(job.output().unwrap().status.success() && !shell.path("hit").exists());
    assert_eq!(
        shell.command("merge").arg(folder).output().unwrap().stdout,
        b"92\n"
    );
}

#[test]
fn secondary_items_may_come_among_the_primary_ones() {
    let shell = Shell::new();
    shell.write("v.json", include_str!("../fixtures/variables-v1.json"));
    shell.write(
        "m.csv",
        "x,a,y,b\n1,0,0,0\n1,1,0,0\n0,1,0,0\n0,0,1,1\n1,0,0,1\n",
    );
    for (plan, model, total) in [
        ("v", "v.json", "2\n"),
        ("m", "m.csv --secondary x,y --forbid 4", "2\n"),
    ] {
        shell
            .run(&format!("split {model} --parts 2 --out {plan}"))
            .ok();
        shell.run(&format!("work {plan} --part 0 --stride 1")).ok();
        assert_eq!(shell.run(&format!("merge {plan}")).ok(), total);
    }
}

#[test]
fn a_changed_model_is_refused() {
    let shell = Shell::with_beacons(8);
    shell.run("split b.dlx --parts 2 --out plan").ok();
    let changed = shell
        .read("plan/model.json")
        .replace(r#""c1", "a1""#, r#""c2", "a1""#);
    shell.write("plan/model.json", changed);
    for arguments in ["work plan --part 0", "split plan --part 0 --parts 2"] {
        shell
            .run(arguments)
            .fails(2, "not the model that was split");
    }
}

#[test]
fn work_finds_out_that_it_cannot_write_before_it_searches() {
    for folder in ["plan/progress", "plan/results"] {
        let shell = Shell::with_beacons(8);
        shell.run("split b.dlx --parts 1 --out plan").ok();
        #[cfg(unix)]
        std::os::unix::fs::symlink("unmounted/disk", shell.path(folder)).unwrap();
        #[cfg(not(unix))]
        shell.write(folder, "");
        let output = shell.run("work plan --part 0 --stats");
        output.fails(2, &folder[5..]);
        assert!(!output.err.contains("nodes in"), "{output:?}");
    }
}
