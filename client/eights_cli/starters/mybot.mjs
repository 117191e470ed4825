// A Crazy Eights bot. It plays its longest suit, and saves its wild cards.
//
// A card is its rank and its suit, as in "7C" or "TH". A move is "draw", "pass" or a card, and a
// wild card names a suit, as in "8H:S".

// Return one of view.legal. Try console.log(view), and view.pile, view.unseen and view.lacks.
export function choose(view) {
  function merit(move) {
    if (move === "draw" || move === "pass") return -100;
    const isWild = move.includes(":");
    const suit = isWild ? move[3] : move[1];
    return view.hand.filter((card) => card[1] === suit).length - (isWild ? 10 : 0);
  }

  return view.legal.reduce((best, move) => (merit(move) > merit(best) ? move : best));
}
