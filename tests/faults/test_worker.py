from celery import Celery

from tests.support.installation import CELERY


def test_a_worker_that_holds_a_timer_outlives_redis(distributed_installation, redis_server):
    installation = distributed_installation
    installation.command("migrate")
    worker = installation.spawn("worker", *CELERY, "worker", "-c", 1, "-l", "INFO", "--without-mingle")

    def send_a_task(await_that, **options):
        with (
            Celery(broker=redis_server.url, set_as_current=False) as app,
            app.connection(transport_options={"global_keyprefix": "tongist:"}) as connection,
        ):
            task = app.send_task("games.sweep", connection=connection, **options)
        worker.wait_until(lambda: f"[{task.id}] {await_that}" in installation.log, f"a task {await_that}")

    for _ in range(2):
        send_a_task("received", countdown=600)
        redis_server.stop()
        redis_server.start()
        send_a_task("succeeded")
