"""Everything that changes or looks up an account."""

from tongist.accounts.services.accounts import (
    change_profile,
    create_account,
    find_accounts,
    hold_unerased,
    set_league_staff,
)
from tongist.accounts.services.links import (
    LINK_LIFETIME,
    find_link_holder,
    first_organiser_link,
    make_login_link,
    redeem_login_link,
)
from tongist.accounts.services.outbox import mail_is_set_up
from tongist.accounts.services.tokens import (
    create_accounts_with_tokens,
    find_token,
    issue_token,
    log_in,
    revoke_token,
    sign_up,
)

__all__ = [
    "LINK_LIFETIME",
    "change_profile",
    "create_account",
    "create_accounts_with_tokens",
    "find_accounts",
    "find_link_holder",
    "find_token",
    "first_organiser_link",
    "hold_unerased",
    "issue_token",
    "log_in",
    "mail_is_set_up",
    "make_login_link",
    "redeem_login_link",
    "revoke_token",
    "set_league_staff",
    "sign_up",
]
