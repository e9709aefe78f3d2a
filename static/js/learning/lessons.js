// The coach's box, which shows one lesson at a time, and the memory of those that were read.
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

/** `storage` is "localStorage" or "sessionStorage". Without it, a reload starts the lessons again. */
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
