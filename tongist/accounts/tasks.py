from celery import shared_task

from tongist.accounts.services import delivery


@shared_task(name="accounts.send_mail")
def send_mail() -> None:
    """Also the sweep: it sends whatever is due."""
    delivery.send_due()
