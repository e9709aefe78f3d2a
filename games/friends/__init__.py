"""Friendships, friend requests and invitations to a table."""
