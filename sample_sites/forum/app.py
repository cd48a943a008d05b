"""The forum's JSON API."""

from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Body, Depends, HTTPException

from ..common.site import Site, build, by_id, state_of
from .state import ME, Forum, Member, Post, Thread

FOLDER = Path(__file__).parent
router = APIRouter(prefix="/api")


def build_forum() -> Site[Forum]:
    return build(
        FOLDER, Forum, router, ["/", "/new", "/threads/{thread_id}", "/members/{member_id}"]
    )


State = Annotated[Forum, Depends(state_of)]
Text = Annotated[str, Body(min_length=1, embed=True)]


@router.get("/members")
async def members(forum: State) -> list[Member]:
    return forum.members


@router.get("/threads")
async def threads(forum: State) -> list[Thread]:
    return forum.threads[::-1]


@router.post("/threads")
async def start_thread(forum: State, title: Text, body: Text) -> Thread:
    thread = Thread(id=len(forum.threads) + 1, title=title, posts=[Post(author=ME, body=body)])
    forum.threads.append(thread)
    return thread


@router.get("/threads/{thread_id}")
async def thread(forum: State, thread_id: int) -> Thread:
    return by_id(forum.threads, thread_id)


@router.post("/threads/{thread_id}/posts")
async def reply(forum: State, thread_id: int, body: Text) -> Post:
    post = Post(author=ME, body=body)
    by_id(forum.threads, thread_id).posts.append(post)
    return post


@router.post("/threads/{thread_id}/posts/{number}/votes")
async def vote(forum: State, thread_id: int, number: int) -> Post:
    posts = by_id(forum.threads, thread_id).posts
    if not 0 <= number < len(posts):
        raise HTTPException(404)
    posts[number].votes += 1
    return posts[number]
