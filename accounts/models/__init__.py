from accounts.models.sanction import Sanction
from accounts.models.succession import Succession
from accounts.models.user import AVATARS, Block, User
from accounts.models.word import BlockedWord

__all__ = ["AVATARS", "Block", "BlockedWord", "Sanction", "Succession", "User"]
