import secrets
from collections.abc import Iterable
from uuid import UUID, uuid4

from django.conf import settings
from django.utils.translation import gettext as _

from tongist.accounts.models import Token, User, digest_of
from tongist.accounts.names import username_key
from tongist.accounts.services.accounts import create_account, draft_account, refuse_house_bot, register
from tongist.accounts.services.credentials import authenticate
from tongist.accounts.services.guards import hold_login
from tongist.core.db.statements import Columns, fetch
from tongist.core.db.transactions import write_transaction
from tongist.core.problems import Invalid, Problem

# Lets secret scanners spot a token, and keeps one from starting with a dash on a command line.
TOKEN_PREFIX = "tg_"
MOST_TOKENS = 500
MAX_PASSWORD_LENGTH = 1024

_TOKEN, _USER = Columns(Token), Columns(User)
_SELECT_TOKEN = (
    f"SELECT {_TOKEN}, {_USER} FROM accounts_token JOIN accounts_user ON accounts_user.id = user_id "
    "WHERE digest = %s AND is_active"
)


def issue_token(user: User, name: str = "", token_id: UUID | None = None) -> tuple[Token, str]:
    """A new token and its text, which cannot be had again. A `token_id` is good for one token."""
    refuse_house_bot(user)
    text = TOKEN_PREFIX + secrets.token_urlsafe(32)
    with write_transaction():
        if _tokens_held(user) >= MOST_TOKENS:
            detail = _("You have {most} tokens, which is the limit. Revoke one first.").format(
                most=MOST_TOKENS
            )
            raise Problem(409, "too_many_tokens", detail)
        fields = {"user": user, "name": name, "digest": digest_of(text)}
        token, is_new = Token.objects.get_or_create(id=token_id or uuid4(), defaults=fields)
    if not is_new:
        raise Problem(409, "token_exists", _("That token was made already. If you missed it, make another."))
    return token, text


def issue_token_for_password(user: User, name: str) -> tuple[Token, str]:
    """The right password always gets in. At the limit the oldest token goes, of this name if there is one."""
    with write_transaction():
        if (excess := _tokens_held(user) + 1 - MOST_TOKENS) > 0:
            first_to_go = sorted(user.tokens.all(), key=lambda old: (old.name != name, old.created_at))
            for token in first_to_go[:excess]:
                token.delete()
        return issue_token(user, name)


def _tokens_held(user: User) -> int:
    """Locks the account, so that the count stays true until the commit."""
    hold_login(user)
    return user.tokens.count()


def create_accounts_with_tokens(names: Iterable[str], organiser: bool = False) -> dict[User, str]:
    """Creates all of these accounts, each with a token, or none. A refusal's field is the name at fault."""
    tokens: dict[User, str] = {}
    keys = set()
    with write_transaction():
        for name in names:
            if username_key(name) in keys:
                raise Invalid(repr(name), _("This name is given twice, and case does not tell names apart."))
            keys.add(username_key(name))
            try:
                user = create_account(name, organiser)
            except Invalid as fault:
                raise Invalid(repr(name), fault.reason) from None
            __, tokens[user] = issue_token(user, "adduser")
    return tokens


def find_token(text: str) -> Token | None:
    """The token with this text, with its account loaded, if that account is active."""
    for row in fetch(_SELECT_TOKEN, digest_of(text)):
        token = _TOKEN.instance(row[: len(_TOKEN)])
        token.user = _USER.instance(row[len(_TOKEN) :])
        return token
    return None


def revoke_token(user: User, token_id: UUID) -> None:
    with write_transaction():
        revoked, __ = Token.objects.filter(user=user, pk=token_id).delete()
    if not revoked:
        raise Problem(404, "not_found", _("You have no token with this id. It may be revoked already."))


def sign_up(
    username: str, password: str, display_name: str = "", email: str = "", is_bot: bool = False
) -> tuple[Token, str]:
    """A player's own new account, with its first token."""
    if not settings.SIGNUP_OPEN:
        raise Problem(403, "signup_closed", _("Sign-up is turned off here. Ask an organiser for an account."))
    user = draft_account(
        username, False, password=password, display_name=display_name, email=email, bot=is_bot
    )
    with write_transaction():
        return issue_token(register(user), "sign-up")


def log_in(username: str, password: str, token_name: str = "log-in", *, address: str) -> tuple[Token, str]:
    """`username` may be an e-mail address. `address` is the caller's, on the network."""
    user = authenticate(username, password, address)
    if user is None:
        raise Problem(401, "bad_credentials", _("The username or the password is wrong."))
    return issue_token_for_password(user, token_name)
