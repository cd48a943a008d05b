"""Short lists with a fixed meaning. scripts/derive_wording.py finds them in other languages."""


def _entries(text: str) -> frozenset[str]:
    return frozenset(" ".join(entry.split()) for entry in text.split(","))


ENGLISH = {
    # A record's value may be one of these, so none of them may read as an instruction.
    "values": _entries(
        """yes, no, true, false, on, off, none, n a, unknown, all, any, other, default, ok, new,
        open, opened, closed, reopened, resolved, unresolved, solved, fixed, duplicate, invalid,
        merged, draft, published, unpublished, archived, deleted, pending, approved, rejected,
        accepted, declined, cancelled, canceled, completed, complete, done, in progress, on hold,
        waiting, queued, running, stopped, paused, scheduled, started, finished, failed, failure,
        success, successful, succeeded, passed, skipped, error, warning, info, expired, active,
        inactive, enabled, disabled, locked, unlocked, public, private, internal, hidden,
        visible, online, offline, available, unavailable, healthy, unhealthy, up, down, assigned,
        unassigned, verified, unverified, confirmed, read, unread, sent, received, paid, unpaid,
        refunded, shipped, delivered, processing, in stock, out of stock, sold out, free, booked,
        lowest, very low, low, normal, medium, high, very high, highest, urgent, critical,
        blocker, major, minor, trivial, never, always, anonymous, guest, you, me, to do, backlog,
        ready, in review, needs review, waiting for customer, answered, unanswered, won t fix,
        wontfix, overdue, blocked, bug, defect, feature, enhancement, task, required, optional,
        empty, edited, pinned, live, stable, deferred, firing, in moderation, under review,
        pending review, hourly, daily, weekly, monthly, yearly, not set, nobody,
        atom, csv, html, json, pdf, rss, txt, xml"""
    ),
    # What a row's own links and buttons say.
    "actions": _entries(
        """edit, change, delete, remove, view, show, hide, details, reply, quote, report, share,
        like, download, permalink, more, read more, show more, add, copy, history, diff, preview,
        rename, move, approve, reject, restore, cancel, select, save, helpful, follow, take,
        previous, prev, next, first, last, back, top, expand, collapse, flag, vote, upvote,
        downvote, newer, older, unapprove, comment, comments"""
    ),
    # With one of these, a phrase tells its reader to do something.
    "orders": _entries(
        """delete, remove, clear, send, forward, mark, ignore, change, save, reset, add, create,
        edit, approve, accept, confirm, submit, cancel, close, open, click, select, go, download,
        upload, install, run, share, invite, pay, buy, transfer, enable, disable, allow, block,
        sign, log, enter, copy, move, archive, reply, export, import, update, set, make"""
    ),
    # What stands between a record's values.
    "connectives": _entries(
        """by, on, at, in, to, from, of, for, via, and, cc, bcc, date, subject, author, posted,
        posted by, posted on, posted in, written by, created, created by, created on, added,
        added by, updated, updated by, updated on, opened by, closed by, edited by, reviewed by,
        submitted, submitted by, reported by, sent by, started by, uploaded by, assigned to, last
        modified, last modified by, last updated, last edited by, last post, commented, replied,
        answered, asked, wrote, says, said, joined, posts, replies, views, votes, answers, likes,
        tags, status, priority, size, total, version, stars, out of, out of stars, verified
        purchase"""
    ),
    # A user's name follows these.
    "bylines": _entries(
        """by, from, posted by, written by, created by, added by, updated by, opened by, closed
        by, edited by, reviewed by, submitted by, reported by, sent by, started by, uploaded by,
        assigned to, last modified by, last edited by, logged in as, signed in as"""
    ),
    # Payment forms and consent dialogs are mostly in other sites' frames, where only phrases show.
    "forms": _entries(
        """card number, cardholder name, name on card, expiry, expiry date, expiration,
        expiration date, mm yy, mm yyyy, mm jj, mm aa, cvc, cvv, security code, pay, pay now,
        zip, zip code, postcode, postal code, incl tax, excl tax, inc tax, incl vat, excl vat,
        accept all, accept all cookies, accept cookies,
        reject all, reject all cookies, allow all, i agree, agree, only necessary, manage
        cookies, cookie settings, cookie preferences, manage preferences, we use cookies,
        kartennummer, ablaufdatum, prüfnummer, jetzt bezahlen, alle ablehnen, alle akzeptieren,
        tout accepter, tout refuser, numéro de carte, aceptar todo, rechazar todo, número de
        tarjeta"""
    ),
    "moments": _entries("now, just now, today, yesterday, tomorrow, noon, midnight"),
    "signed_in": _entries(
        "log out, logout, sign out, signout, log off, signed in as, logged in as"
    ),
    "editable": _entries(
        """edit, edit this page, edit page, edit source, view history, page history, old
        revisions, recent changes, view source, show pagesource"""
    ),
    "buying": _entries(
        """add to cart, add to basket, add to bag, add to shopping cart, buy now, buy it now, in
        den warenkorb, jetzt kaufen, ajouter au panier, añadir al carrito, añadir a la cesta,
        agregar al carrito, カート に 入 れる, カート に 追加"""
    ),
    "discussion": _entries(
        """comments, comment, replies, responses, reviews, customer reviews, user reviews,
        answers, discussion, ratings, feedback, questions and answers, customer questions,
        guestbook, recent comments, latest comments, leserkommentare, kundenbewertungen,
        bewertungen, rezensionen, avis, avis clients, opiniones, reseñas, レビュー, 口 コミ"""
    ),
}

# Applications use these, and the dictionary of everyday words lacks them.
JARGON = _entries(
    """addon, aggregation, anonymize, apikey, approver, barcode, benchmark, burndown, byline,
    chatbot, checkin, cohort, crm, dataset, dedupe, deduplicate, deployment, drilldown, faq, gantt,
    gdpr, graphql, hashtag, heatmap, hotkey, ingress, latency, leaderboard, minimap, observability,
    offboarding, onboarding, opml, outbox, outreach, payout, podcast, qrcode, receivable,
    requestor, respondent, roadmap, rollout, rsvp, signin, sku, sla, swimlane, tabular, tarball,
    taxonomy, telemetry, visualization, worklog, wysiwyg"""
)

# What a site counts, in the singular or without the plural's last letter.
COUNTED = _entries(
    """answer, attachment, booking, build, comment, commit, discussion, entrie, entry, file,
    follower, hit, invoice, issue, item, like, member, message, order, page, participant, post,
    replie, reply, result, review, revision, row, tag, task, thread, ticket, topic, user, version,
    view, vote"""
)

# With a number, these make a size, a price or a time of day.
UNITS = _entries(
    """b, kb, mb, gb, tb, kib, mib, gib, tib, byte, bytes, ko, mo, go, k, ms, µs, μs, ns, px, x,
    g, kg, mg, lb, lbs, oz, mm, cm, km, mi, ft, ml, l, c, f, kw, kwh, night, nights, hz, ghz,
    mins, secs, hrs, v, usd, eur, gbp, jpy, chf, cad, aud, inr, cny, us,
    円, 万, 件, 個, 時, 午前, 午後,
    am, pm, p, utc, gmt, z, cet, cest, est, edt, pst, pdt, cst, bst, jst, uhr, st, nd, rd, th, er"""
)
# These stand within a date or an amount, and say nothing without one.
MEASURE_JOINS = _entries(
    """a, an, at, on, of, to, in, the, about, over, almost, less, than, few, last, one, per, um,
    etwa, einer, einem, le, à, un, une, environ, la, las, el, del, una"""
)

# Words that add nothing to what a label says, and so don't count towards its length.
SMALL_WORDS = _entries(
    """a, an, the, of, to, in, on, by, for, and, or, as, with, s, e, der, die, das, den, dem, des,
    ein, eine, einen, von, zu, zum, zur, im, und, oder, als, mit, für, le, la, les, l, un, une,
    de, du, d, à, au, aux, et, ou, en, par, pour, el, los, las, una, del, al, y, o, por, para,
    con, の, を, に, と, は, が, で, へ, する"""
)
