package io.voltlake.sink.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class ByteBudgetTest {
  private final ByteBudget budget = new ByteBudget(100);

  @Test
  void aStreamAtItsShareDoesNotHoldUpOthers() {
    ByteBudget.Claim first = budget.claim("stuck", 50);
    ByteBudget.Claim second = budget.claim("STUCK", 1);

    assertThat(second.granted()).isNotDone();
    assertThat(budget.claim("other", 50).granted()).isDone();
    first.release();
    assertThat(second.granted()).isDone();
  }

  @Test
  void smallClaimsDoNotPassALargeOne() {
    budget.claim("a", 40);
    budget.claim("b", 40);
    ByteBudget.Claim large = budget.claim("c", 50);
    ByteBudget.Claim small = budget.claim("d", 1);

    assertThat(small.granted()).isNotDone();
    large.release();
    assertThat(small.granted()).isDone();
  }

  @Property(tries = 100, seed = "3")
  void neverGrantsTooMuchAndServesEveryoneInTheEnd(@ForAll long seed) {
    Random random = new Random(seed);
    Map<ByteBudget.Claim, Integer> open = new LinkedHashMap<>();
    for (int step = 0; step < 60 || !open.isEmpty(); step++) {
      if (step < 60 && (open.isEmpty() || random.nextInt(3) > 0)) {
        int bytes = random.nextInt(51);
        open.put(budget.claim("stream" + random.nextInt(4), bytes), bytes);
      } else {
        List<ByteBudget.Claim> granted =
            open.keySet().stream().filter(claim -> claim.granted().isDone()).toList();
        assertThat(granted.stream().mapToInt(open::get).sum()).isLessThanOrEqualTo(100);
        assertThat(granted).isNotEmpty();
        ByteBudget.Claim done = granted.get(random.nextInt(granted.size()));
        done.release();
        done.release();
        open.remove(done);
      }
    }
  }
}
