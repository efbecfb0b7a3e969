//! Job arrays, with a stand-in for `sbatch`. `.ci/slurm` tries the real one.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use crate::{Output, Shell};

/// Prints its arguments, and runs the tasks of an array of the form `--array=0-3,7`.
const SBATCH: &str = r#"#!/bin/sh
echo "$@"
array=${1#--array=}
case $* in *--export=NONE*) unset QUADRILLE QUADRILLE_PLAN; esac
while [ "${1#-}" != "$1" ]; do shift; done
for run in $(echo "$array" | tr , ' '); do
    for task in $(seq "${run%-*}" "${run#*-}"); do
        SLURM_ARRAY_TASK_ID=$task sh "$@" || exit
    done
done
"#;

fn submit(shell: &Shell, arguments: &str) -> Output {
    fs::create_dir_all(shell.path("bin")).unwrap();
    shell.write("bin/sbatch", SBATCH);
    fs::set_permissions(shell.path("bin/sbatch"), Permissions::from_mode(0o755)).unwrap();
    shell.run_script(&format!(
        r#"PATH=$PWD/bin:$PATH "$0" work plan --submit {arguments}"#
    ))
}

#[test]
fn no_array_index_passes_1000() {
    let shell = Shell::with_beacons(6);
    assert_eq!(
        shell.run("split b.dlx --parts 1003 --out plan").ok(),
        "0-1002\n"
    );
    assert!(
        shell
            .read("plan/job.sbatch")
            .contains("#SBATCH --array=0-1000\n")
    );
    shell.run("merge plan").fails(3, "--submit");
    shell
        .run_script("SLURM_ARRAY_TASK_ID=1 sh plan/job.sbatch --threads 2")
        .ok();
    assert_eq!(shell.list("plan/results"), ["1.json", "1002.json"]);

    assert_eq!(
        shell.run("split plan --part 0 --parts 2").ok(),
        "1003-1004\n"
    );
    shell.run("work plan --part 2 --stride 1").ok();
    for part in [1001, 1004] {
        fs::remove_file(shell.path(&format!("plan/results/{part}.json"))).unwrap();
    }
    assert_eq!(shell.run("merge plan --missing").out, "1001,1004\n");
    let arguments = submit(&shell, "--threads 2 --no-symmetry -- --time=5").ok();
    assert!(
        arguments.starts_with("--array=0,3 --time=5 "),
        "{arguments}"
    );
    assert!(
        arguments.ends_with(" --threads 2 --no-symmetry\n"),
        "{arguments}"
    );
    assert_eq!(shell.run("merge plan").ok(), "4\n");

    let nothing = submit(&shell, "");
    nothing.fails(0, "nothing to submit");
    assert_eq!(nothing.out, "");
}

#[test]
fn a_plan_is_submitted_from_where_it_is_with_any_script_or_none() {
    let old_script = r#"exec "${QUADRILLE:-/gone}" work "${QUADRILLE_PLAN:-/gone}" \
        --part "$SLURM_ARRAY_TASK_ID" --threads 1 --progress "$@""#;
    for script in [Some(old_script), None] {
        let shell = Shell::with_beacons(6);
        shell.run("split b.dlx --parts 5 --out moved").ok();
        fs::rename(shell.path("moved"), shell.path("plan")).unwrap();
        fs::remove_file(shell.path("plan/job.sbatch")).unwrap();
        if let Some(script) = script {
            shell.write("plan/job.sbatch", script);
        }
        let arguments = submit(&shell, "--stride 2 --threads 2").ok();
        assert!(arguments.starts_with("--array=0-1 "), "{arguments}");
        assert_eq!(shell.run("merge plan").ok(), "4\n");
    }
}

#[test]
fn a_missing_sbatch_is_named() {
    let shell = Shell::with_beacons(6);
    shell.run("split b.dlx --parts 2 --out plan").ok();
    let output = shell.run_script(r#"PATH=$PWD "$0" work plan --submit"#);
    output.fails(2, "sbatch: ");
}

fn copied_plan() -> Shell {
    let shell = Shell::with_beacons(6);
    shell.run("split b.dlx --parts 1 --out original").ok();
    shell.run_script("cp -r original plan").ok();
    shell
}

#[test]
fn a_copy_of_a_plan_gets_its_own_results() {
    let shell = copied_plan();
    shell.write(
        "plan/job.sbatch",
        shell.read("original/job.sbatch").replace("parts-0", "none"),
    );
    assert!(
        submit(&shell, "-- --export=NONE")
            .ok()
            .contains("--export=NONE")
    );
    let mut shells = vec![shell];

    // Slurm runs a copy of the script, and only `scontrol` knows where that came from.
    let scontrol = r#"cp plan/job.sbatch spooled
        printf '#!/bin/sh\necho "   Command=%s/plan/job.sbatch --threads 1"' "$PWD" > scontrol
        chmod +x scontrol
        PATH=$PWD:$PATH SLURM_JOB_ID=7 SLURM_ARRAY_TASK_ID=0 sh spooled --threads 1"#;
    for script in [scontrol, "SLURM_ARRAY_TASK_ID=0 sh plan/job.sbatch"] {
        let shell = copied_plan();
        shell.run_script(script).ok();
        shells.push(shell);
    }
    for shell in shells {
        assert_eq!(shell.run("merge plan").ok(), "4\n");
        assert!(!shell.path("original/results").exists());
    }
}
