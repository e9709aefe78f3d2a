// Shows one tutorial lesson at a time in the coach's box, and records which lessons have been read.
import { announce } from "../table/announcer.js";

export const coach = document.getElementById("coach");
export const next = document.getElementById("next-lesson");
export const lessons = [...coach.querySelectorAll("[data-lesson]")].map((text) => text.dataset.lesson);

export function showLesson(lesson, { quietly }) {
  for (const text of coach.querySelectorAll("[data-lesson]")) {
    text.hidden = text.dataset.lesson !== lesson;
    if (!text.hidden && !quietly) announce(text.textContent);
  }
}

/** The set of lessons already read, saved in the Web Storage area named by `storage` if the browser allows it. */
export function rememberedLessons(storage, key) {
  const attempt = (action) => {
    try {
      return action(window[storage]);
    } catch {
      return undefined;
    }
  };
  const taught = new Set(attempt((store) => store.getItem(key)?.split(" ")));
  return {
    has: (lesson) => taught.has(lesson),
    add: (lesson) => {
      taught.add(lesson);
      attempt((store) => store.setItem(key, [...taught].join(" ")));
    },
  };
}
