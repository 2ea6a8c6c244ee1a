//! Which databases a server takes, and that it leaves the others as they are.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use super::site::*;
use crate::support::*;

fn later_step(table: &str, version: &str) -> String {
    format!("INSERT INTO {table} VALUES ({version}, 'later', CURRENT_TIMESTAMP, true, '', 0)")
}

/// Returns the files of a SQLite database, or the names of the tables in PostgreSQL.
fn contents(site: &Site) -> Vec<(String, Vec<u8>)> {
    if let Some(postgres) = &site.postgres {
        return vec![(postgres.sql("SELECT oid::regclass FROM pg_class ORDER BY oid"), Vec::new())];
    }
    let files = site.dir.snapshot("ojudge-data").into_iter();
    let files = files.map(|(path, content)| (path.display().to_string(), content));
    // SQLite rebuilds the index of the log whenever it is the first to open a database.
    files.filter(|(name, _)| name.contains(SQLITE_FILE) && !name.ends_with("-shm")).collect()
}

#[track_caller]
fn assert_refused_untouched(site: &Site, code: i32, message: &str) {
    let before = contents(site);
    assert!(!before.is_empty());
    capture(&mut site.serve_command("-j 1")).assert_exit(code).assert_prints(message);
    assert!(contents(site) == before, "the database has changed");
}

#[test]
fn a_database_from_a_later_release_is_refused_untouched() {
    on_each_database(|site| {
        site.serve("-j 0").stop();
        for table in ["ojudge_migrations", "_sqlx_migrations"] {
            site.sql(&later_step(table, "99990101000000"));
            assert_refused_untouched(&site, 2, "from a later release");
            if site.postgres.is_some() {
                capture(&mut site.worker_command("")).assert_exit(2).assert_prints("later release");
            }
            site.sql(&format!("DELETE FROM {table} WHERE description = 'later'"));
        }
        site.sql("UPDATE ojudge_migrations SET checksum = (SELECT checksum FROM ojudge_migrations WHERE version = 2)");
        assert_refused_untouched(&site, 2, "other tables");
    });
}

#[test]
fn a_later_database_is_untouched_whatever_the_state_of_its_log() {
    let site = Site::on_sqlite();
    let mut server = site.serve("-j 0");
    site.sql(&later_step("ojudge_migrations", "999"));
    server.kill();
    assert!(fs::metadata(site.dir.path(&format!("{SQLITE_FILE}-wal"))).unwrap().len() > 0);
    assert_refused_untouched(&site, 2, "from a later release");

    // A backup has no log, and opening it for writing would turn that on.
    site.sql("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)");
    site.sql(&format!("VACUUM INTO '{}'", site.dir.path("copy").display()));
    fs::rename(site.dir.path("copy"), site.dir.path(SQLITE_FILE)).unwrap();
    assert_refused_untouched(&site, 2, "from a later release");
}

#[test]
fn the_database_of_another_program_is_refused_untouched() {
    on_each_database(|site| {
        fs::create_dir(site.dir.path("ojudge-data")).unwrap();
        site.sql("CREATE TABLE users (email TEXT)");
        match site.postgres {
            None => assert_refused_untouched(&site, 2, "belongs to another program"),
            Some(_) => assert_refused_untouched(&site, 3, "needs a database of its own"),
        }
    });
}

#[test]
fn a_file_that_is_no_database_is_refused_untouched() {
    let site = Site::on_sqlite();
    site.dir.write(SQLITE_FILE, "These are somebody's notes.\n".repeat(100));
    assert_refused_untouched(&site, 3, "not a database");
}

#[test]
fn a_worker_leaves_an_earlier_database_for_the_server_to_upgrade() {
    let Some(site) = Site::on_postgres() else { return };
    site.serve("-j 0").stop();
    // The last step of apalis replaces a function, so it can be taken again.
    site.sql(
        "DELETE FROM _sqlx_migrations WHERE version = (SELECT max(version) FROM _sqlx_migrations)",
    );
    capture(&mut site.worker_command("")).assert_exit(2).assert_prints("which upgrades it");
    let (server, _worker) = (site.serve("-j 0"), site.worker("-j 1"));
    assert_verdict(&result_of(&server.admin(), submit(&server.admin(), SUM_SH)), "AC");
}

#[test]
fn several_servers_can_start_on_an_empty_database_at_once() {
    let Some(site) = Site::on_postgres() else { return };
    let servers = std::thread::scope(|scope| {
        [(); 4].map(|()| scope.spawn(|| site.serve("-j 1"))).map(|thread| thread.join().unwrap())
    });
    let id = submit(&servers[0].admin(), SUM_SH);
    assert_verdict(&result_of(&servers[3].admin(), id), "AC");
}

#[test]
fn only_their_owner_can_read_the_files_of_sqlite() {
    let site = Site::on_sqlite();
    let mode = |suffix: &str| {
        let file = site.dir.path(&format!("{SQLITE_FILE}{suffix}"));
        fs::metadata(file).unwrap().permissions().mode() & 0o777
    };
    let mut server = site.serve("-j 0");
    assert_eq!(["", "-wal", "-shm"].map(mode), [0o600; 3]);
    server.stop();

    // A copy that has been restored may be open to all.
    fs::set_permissions(site.dir.path(SQLITE_FILE), fs::Permissions::from_mode(0o644)).unwrap();
    server.restart();
    assert_eq!(["", "-wal", "-shm"].map(mode), [0o600; 3]);
}
