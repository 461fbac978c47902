package io.voltlake.connector.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.security.GeneralSecurityException;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class TokenTest {
  @Property(tries = 50, seed = "4")
  void aProofIsTheJdksHmacSha256AtEveryKeyLength(
      @ForAll byte[] statement, @ForAll @IntRange(min = '!', max = '~') int letter)
      throws GeneralSecurityException {
    for (int length = 1; length <= 130; length++) {
      String secret = "k" + Character.toString(letter).repeat(length - 1);
      Mac mac = Mac.getInstance("HmacSHA256");
      mac.init(new SecretKeySpec(secret.getBytes(UTF_8), "HmacSHA256"));

      assertThat(new Token(secret).prove(statement)).isEqualTo(mac.doFinal(statement));
    }
  }
}
