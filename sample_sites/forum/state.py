"""What the forum holds."""

from pydantic import BaseModel

# The member who is signed in.
ME = 1


class Member(BaseModel):
    id: int
    name: str
    bio: str = ""
    website: str = ""
    signature: str = ""


class Post(BaseModel):
    author: int
    body: str
    votes: int = 0


class Thread(BaseModel):
    id: int
    title: str
    tags: list[str] = []
    posts: list[Post]


class Forum(BaseModel):
    members: list[Member]
    threads: list[Thread]
